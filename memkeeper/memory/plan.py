"""A change to a memory folder, as data. `history.apply` carries it out."""

import os
import stat
import time
from collections.abc import Iterable
from typing import NamedTuple

from memkeeper.claude.folders import is_inside
from memkeeper.errors import Refused
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import GRAPH, Snapshot, is_live
from memkeeper.text.diffs import unified_diff

Splice = tuple[int, int, str]  # start, end, and the text to put there


class Content(NamedTuple):
    data: bytes  # for a symlink, where it points
    mode: int
    mtime_ns: int
    is_link: bool = False


class Change(NamedTuple):
    before: Content | None  # None: there is no such file
    after: Content | None


def read_content(path: str) -> Content | None:
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            return Content(os.fsencode(os.readlink(path)), 0o777, status.st_mtime_ns, is_link=True)
        if not stat.S_ISREG(status.st_mode):
            raise Refused(f"{path} is not a regular file.", "Move it aside and try again.")
        with open(path, "rb") as file:
            return Content(file.read(), stat.S_IMODE(status.st_mode), status.st_mtime_ns)
    except FileNotFoundError:
        return None


def same_bytes(one: Content | None, other: Content | None) -> bool:
    return (one and (one.data, one.is_link)) == (other and (other.data, other.is_link))


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Of two splices that overlap, the first is made."""
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda splice: (splice[0], splice[0] != splice[1], -splice[1])):
        if start >= position:
            pieces += [text[position:start], new]
            position = end
    return "".join([*pieces, text[position:]])


class Plan:
    def __init__(self, snapshot: Snapshot, now: float = 0) -> None:
        self.folder = os.path.realpath(snapshot.folder)
        self.now = now or time.time()
        self.changes: dict[str, Change] = {}  # by name in the folder, or by absolute path outside it
        self.steps: list[str] = []  # what it does, for the person
        self.undoes: int | None = None
        self._snapshot = snapshot
        self._unseen: set[str] = set()

    @property
    def today(self) -> str:
        return time.strftime("%Y-%m-%d", time.localtime(self.now))

    @property
    def snapshot(self) -> Snapshot:
        """The folder as it will be after the changes so far, so that repairs can build on each other."""
        if self._unseen:
            self._snapshot = self._snapshot.updated({name: self._as_read(name) for name in self._unseen})
            self._unseen.clear()
        return self._snapshot

    def _as_read(self, name: str) -> Document | bool:
        """The document of that name, or else whether there is a file."""
        if not self.content(name):
            return False
        content = self.content(self._followed(name))
        try:
            return Document(name, content.data.decode(), content.mtime_ns / 1e9) if content and is_live(name) else True
        except UnicodeDecodeError:
            return True

    def content(self, name: str) -> Content | None:
        if name in self.changes:
            return self.changes[name].after
        return read_content(os.path.join(self.folder, name))

    def _followed(self, name: str) -> str:
        """The file that a name leads to. An absolute path, if that is outside the folder."""
        path, content = os.path.join(self.folder, name), self.changes.get(name, Change(None, None)).after
        if content and content.is_link:
            path = os.path.join(os.path.dirname(path), os.fsdecode(content.data))
        real = os.path.realpath(path)
        return os.path.relpath(real, self.folder).replace(os.sep, "/") if is_inside(real, self.folder) else real

    def can_edit(self, name: str) -> bool:
        return not os.path.isabs(self._followed(name))

    def put(self, name: str, after: Content | None) -> None:
        """Set a directory entry, without following it if it is a link."""
        path = os.path.normpath(os.path.join(self.folder, name))
        parent = os.path.dirname(path)
        if os.path.realpath(parent) != parent or not (os.path.isabs(name) or is_inside(parent, self.folder)):
            raise Refused(f"{name} lies behind a link or outside the memory folder, so nothing was changed.")
        before = self.changes[name].before if name in self.changes else self._as_snapshotted(name)
        self.changes[name] = Change(before, after)
        if same_bytes(before, after) and (before and before.mode) == (after and after.mode):
            del self.changes[name]
        if not os.path.isabs(name):
            self._unseen.add(name)

    def _as_snapshotted(self, name: str) -> Content | None:
        """Edits were worked out from the snapshot's text, so that is what has to be there still."""
        content, document = self.content(name), self._snapshot.documents.get(name)
        if not document or (content and content.is_link):
            return content
        return (content or Content(b"", 0o644, 0))._replace(data=document.text.encode())

    def write(self, name: str, text: str) -> None:
        """A memory keeps its mtime, which the client takes for its age."""
        if not self.can_edit(name):
            raise Refused(f"{name} is a link that leads out of the memory folder, so nothing was changed.")
        document = self._snapshot.documents.get(name)
        is_memory = document and not document.scan.is_index and not name.startswith(GRAPH)
        self._write(self._followed(name), text, keep_mtime=bool(is_memory))
        self._unseen.add(name)

    def write_outside(self, path: str, text: str) -> None:
        """For a caller that has been asked to change this very file."""
        self._write(os.path.realpath(path), text, keep_mtime=False)

    def _write(self, name: str, text: str, keep_mtime: bool) -> None:
        old = self.content(name)
        new_mode = os.stat(self.folder).st_mode & 0o666 if os.path.isdir(self.folder) else 0o644
        mtime_ns = old.mtime_ns if old and keep_mtime else time.time_ns()
        self.put(name, Content(text.encode(errors="replace"), old.mode if old else new_mode, mtime_ns))

    def edit(self, document: Document, splices: Iterable[Splice]) -> None:
        if (text := spliced(document.text, splices)) != document.text:
            self.write(document.name, text)

    def move(self, source: str, target: str) -> None:
        self.put(target, self.changes[source].after if source in self.changes else self._as_snapshotted(source))
        self.put(source, None)

    def free_name(self, name: str) -> str:
        """The name itself, or with -2, -3 and so on, so that nothing is overwritten."""
        stem, extension = os.path.splitext(name)
        options = (f"{stem}-{number}{extension}" if number > 1 else name for number in range(1, 10**6))
        return next(option for option in options if not self.content(option))


def diff(changes: dict[str, Change]) -> str:
    gone = {before.data: name for name, (before, after) in changes.items() if before and not after}
    arrived = {name: after.data for name, (before, after) in changes.items() if after and not before}
    moves = {gone.pop(data): name for name, data in arrived.items() if data in gone}
    shown = [f"moved {source} -> {target}\n" for source, target in moves.items()]
    for name in sorted(changes.keys() - moves.keys() - set(moves.values())):
        before, after = (side and side.data.decode(errors="replace") for side in changes[name])
        shown.append(unified_diff(name, before, after))
    return "".join(shown)
