"""Tell cheaply whether a folder has changed. This runs around every call that can write, so it imports little."""

import marshal
import os

from memkeeper.core import cache, state
from memkeeper.core.paths import is_inside

TYPE_CHECKING = False  # a fast path cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Iterable

Signatures = dict[str, list[int]]
SEEN = "seen.json"
PENDING = "pending.json"
LOSSES = "losses.json"
_DATED = "origins.mark"
_RECORDED = "recorded"
_WITHOUT_REFERENCES = 2  # the version of marshal in which equal values give equal bytes


class Listing:
    """A folder's signatures, with the bytes that caches keep of them. Comparing those is far quicker than loading."""

    def __init__(self, signatures: Signatures) -> None:
        self.signatures = signatures
        self.as_bytes = marshal.dumps(signatures, _WITHOUT_REFERENCES)

    @staticmethod
    def signatures_in(as_bytes: bytes) -> Signatures:
        return dict(marshal.loads(as_bytes))


def history_path(folder: str, *names: str) -> str:
    return state.folder_state(folder, "history", *names)


def signatures(folder: str, prefix: str = "", follow_links: bool = True) -> Signatures:
    """By file name. The ctime shows an edit that keeps size and mtime. A folder we may not read gets "name/"."""
    path = os.path.join(folder, prefix)
    try:
        if os.scandir not in os.supports_fd:
            return _signatures_of(os.scandir(path), folder, prefix, follow_links)
        opened = os.open(path, os.O_RDONLY)  # so that the system does not walk the whole path again for each file
        try:
            return _signatures_of(os.scandir(opened), folder, prefix, follow_links)
        finally:
            os.close(opened)
    except FileNotFoundError:
        return {}
    except OSError:
        return {prefix: []}


def _signatures_of(entries: "Iterable[os.DirEntry[str]]", folder: str, prefix: str, follow_links: bool) -> Signatures:
    found: Signatures = {}
    for entry in entries:
        if entry.name[0] == ".":
            continue
        name = prefix + entry.name
        try:
            if entry.is_file(follow_symlinks=False):
                found[name] = _signature(entry.stat())
            elif entry.is_dir(follow_symlinks=False):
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


def is_recorded(folder: str, listing: Listing) -> bool:
    """Whether the history has the folder as this listing shows it."""
    if os.path.exists(history_path(folder, PENDING)):
        return False
    recorded = {last_look(folder): listing.as_bytes}
    if cache.load(folder, _RECORDED) == recorded:
        return True
    if listing.signatures != last_seen(folder):
        return False
    cache.save(folder, _RECORDED, recorded)
    return True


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
