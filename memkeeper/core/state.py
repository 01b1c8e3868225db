"""memkeeper's own files: private to the user, and never inside a memory folder."""

import json
import os
import time

from memkeeper.core.budget import allowed
from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.core.paths import config_dir, lineage

TYPE_CHECKING = False  # the hooks cannot afford to import typing or contextlib
if TYPE_CHECKING:
    from contextlib import AbstractContextManager
    from typing import Any

FORMAT = 1
FAILURE_NOTICE = "scheduled-failure.txt"
UNATTENDED = "MEMKEEPER_UNATTENDED"  # set in the sessions that the schedule starts
_PRIME = 0x9E3779B97F4A7C15F3A5
_REPLACE_RETRIES = 20 if os.name == "nt" else 0


class Damaged(MemkeeperError):
    """A record that cannot be read, and not because a newer memkeeper wrote it."""


# Where the files are


def state_path(*names: str) -> str:
    return os.path.join(config_dir(), "memkeeper", *names)


def path_key(path: str) -> str:
    """Stored folders and records are named by this, so it can never change."""
    number = int.from_bytes(os.fsencode(os.path.normcase(path)))
    return f"{number % _PRIME:020x}"


def folder_state(folder: str, *names: str) -> str:
    """A path among the files kept for one folder, however that folder was reached.

    The files follow a folder that moves behind a symlink, once it is asked for by the path that it had.
    """
    given = os.path.abspath(folder)
    real = os.path.realpath(folder)
    if _last_real_path(given) == real:
        return os.path.join(_state_of(real), *names)
    return os.path.join(_follow_move(given, real), *names)


def _state_of(real: str) -> str:
    return state_path("folders", path_key(real))


def _link_record(given: str) -> str:
    return state_path("links", f"{path_key(given)}.json")


def _last_real_path(given: str) -> str:
    """Where a path led when it was last used. Only a path through a symlink has a record."""
    return str(read_or_empty(_link_record(given)).get("real", given))


def _follow_move(given: str, real: str) -> str:
    """The state folder for `real`, after moving into it whatever was kept under the folder's former paths."""
    home = _state_of(real)
    for former in map(_state_of, _former_paths(given, real)):
        if former == home or not os.path.isdir(former):
            continue
        _move(former, home)
        if not os.path.isdir(home):  # read-only, as in a sandbox: it can still be read where it is
            return former
    if os.path.isdir(home):
        _note_link(given, real)
    return home


def _former_paths(given: str, real: str) -> list[str]:
    """What the real path was before each link on the way was made, and what it was when last used."""
    paths = [os.path.join(os.path.realpath(above), os.path.relpath(given, above)) for above in lineage(given)[1:]]
    last = _last_real_path(given)
    # A link that was pointed elsewhere, while the old folder is still there, leads to another folder.
    if not os.path.exists(last) or os.path.realpath(last) == real:
        paths.insert(0, last)
    return list(dict.fromkeys(paths))


def _move(former: str, home: str) -> None:
    """Only renames, and none over what is there, so two hooks can do this at once."""
    if not os.path.isdir(home) and _renamed(former, home):
        return
    try:
        missing = set(os.listdir(former)) - set(os.listdir(home))
    except OSError:
        return
    for name in missing:
        _renamed(os.path.join(former, name), os.path.join(home, name))


def _renamed(source: str, target: str) -> bool:
    try:
        os.rename(source, target)
    except OSError:
        return False
    return True


def _note_link(given: str, real: str) -> None:
    try:
        if given == real:
            remove(_link_record(given))
        else:
            write_record(_link_record(given), {"real": real})
    except OSError:  # the link is then followed again next time
        return


# Reading and writing them


def make_private_dir(path: str) -> None:
    # makedirs applies its mode to the last folder only.
    if not os.path.isdir(path):
        make_private_dir(os.path.dirname(path))
        os.makedirs(path, mode=0o700, exist_ok=True)


def write_atomically(path: str, data: bytes, mode: int = 0o600, durable: bool = True) -> None:
    make_private_dir(os.path.dirname(path))
    temporary = f"{path}.{os.getpid()}.tmp"
    try:
        write_new(temporary, data, mode, durable)
        replace(temporary, path)
    finally:
        remove(temporary)


def write_new(path: str, data: bytes, mode: int, durable: bool = True) -> None:
    remove(path)  # so that a symlink left in its place is not followed
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())
    os.chmod(path, mode)


def replace(source: str, target: str) -> None:
    """os.replace, retried on Windows, where a reader or a virus scanner blocks it for a moment."""
    for _ in range(_REPLACE_RETRIES):
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(0.05)
    return os.replace(source, target)


def remove(path: str) -> None:
    if os.path.lexists(path):
        os.unlink(path)


def read_record(path: str) -> "dict[str, Any]":
    """A versioned JSON record, or an empty one when there is no such file."""
    try:
        with open(path, "rb") as file:
            record: dict[str, Any] = json.loads(file.read())
        newer = record.pop("version") > FORMAT
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise Damaged(f"{path} is damaged: {error}", "Move it aside and try again.") from error
    if newer:
        raise MemkeeperError(f"{path} was written by a newer memkeeper.", "Upgrade memkeeper.")
    return record


def read_or_empty(path: str) -> "dict[str, Any]":
    """For a record that we can do without: one that cannot be read counts as missing."""
    try:
        return read_record(path)
    except (MemkeeperError, OSError):
        return {}


def encode_record(record: "dict[str, Any]") -> bytes:
    return json.dumps({"version": FORMAT, **record}).encode() + b"\n"


def write_record(path: str, record: "dict[str, Any]") -> None:
    write_atomically(path, encode_record(record))


def mutex(folder: str, name: str, timeout: float = 10) -> "AbstractContextManager[object]":
    """Take a mutex that the system frees when its holder dies. Its file is never deleted."""
    import filelock  # slow to import, and most hooks take no mutex

    make_private_dir(folder_state(folder))
    lock = filelock.FileLock(folder_state(folder, f"{name}.mutex"))
    try:
        return lock.acquire(allowed(timeout, "mutex"), poll_interval=0.005)
    except filelock.Timeout:
        raise Refused(f"Another memkeeper is busy with {folder}.", "Try again in a moment.") from None
