"""Tell cheaply whether a folder has changed. This runs around every call that can write, so it imports little."""

import os

from memkeeper.core import state
from memkeeper.core.paths import is_inside

Signatures = dict[str, list[int]]
SEEN = "seen.json"
PENDING = "pending.json"
LOSSES = "losses.json"
_DATED = "origins.mark"


def history_path(folder: str, *names: str) -> str:
    return state.folder_state(folder, "history", *names)


def signatures(folder: str, prefix: str = "", follow_links: bool = True) -> Signatures:
    """By file name. The ctime shows an edit that keeps size and mtime. A folder we may not read gets "name/"."""
    found: Signatures = {}
    try:
        entries = [entry for entry in os.scandir(os.path.join(folder, prefix)) if entry.name[0] != "."]
    except FileNotFoundError:
        return {}
    except OSError:
        return {prefix: []}
    for entry in entries:
        name = prefix + entry.name
        try:
            if entry.is_dir(follow_symlinks=False):
                found |= signatures(folder, f"{name}/", follow_links)
            elif follow_links and entry.is_symlink():
                found |= _through_link(folder, name)
            else:
                found[name] = _signature(entry.stat(follow_symlinks=False))
        except FileNotFoundError:
            continue
    return found


def _signature(status: os.stat_result) -> list[int]:
    return [status.st_size, status.st_ctime_ns, status.st_mtime_ns, status.st_ino]


def _through_link(folder: str, name: str) -> Signatures:
    """A link to a file changes with its target. A link to a folder elsewhere brings that folder's markdown files."""
    path = os.path.join(folder, name)
    link = os.lstat(path)
    if os.path.isfile(path):
        return {name: [*_signature(os.stat(path)), link.st_ctime_ns]}
    found = {name: _signature(link)}
    target, home = os.path.realpath(path), os.path.realpath(folder)
    if os.path.isdir(target) and not is_inside(target, home) and not is_inside(home, target):
        behind = signatures(folder, f"{name}/", follow_links=False)
        found |= {inner: signature for inner, signature in behind.items() if inner.endswith((".md", "/"))}
    return found


def last_seen(folder: str) -> Signatures | None:
    """None before the first record, and when what was noted cannot be read."""
    seen = state.read_or_empty(history_path(folder, SEEN)).get("files")
    return seen if isinstance(seen, dict) else None


def is_recorded(folder: str, found: Signatures) -> bool:
    """Whether the history has the folder as these signatures show it."""
    return found == last_seen(folder) and not os.path.exists(history_path(folder, PENDING))


def last_look(folder: str) -> int:
    """When the history last looked at the folder, in nanoseconds. 0 if it never has."""
    return _modified(history_path(folder, SEEN))


def is_dated(folder: str) -> bool:
    """Whether the origins have an entry for all the text that the history saw at its last look."""
    return _modified(state.folder_state(folder, _DATED)) == last_look(folder)


def mark_as_dated(folder: str, look: int) -> None:
    mark = state.folder_state(folder, _DATED)
    state.write_atomically(mark, b"", durable=False)
    os.utime(mark, ns=(look, look))


def _modified(path: str) -> int:
    return os.stat(path).st_mtime_ns if os.path.exists(path) else 0
