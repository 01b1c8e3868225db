"""A change to a memory folder, as data. `history.apply` carries it out."""

import itertools
import os
import stat
import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memkeeper.core import utf8
from memkeeper.core.diffs import unified_diff
from memkeeper.core.errors import Refused
from memkeeper.core.paths import is_inside
from memkeeper.core.state import state_path
from memkeeper.markdown.splices import Splice, spliced
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import GRAPH, Snapshot, is_live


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
    if not one or not other:
        return one is other
    return one.data == other.data and one.is_link == other.is_link


def _same_bytes_and_mode(one: Content | None, other: Content | None) -> bool:
    if not one or not other:
        return one is other
    return same_bytes(one, other) and one.mode == other.mode


class Plan:
    def __init__(self, snapshot: Snapshot, now: float = 0) -> None:
        self.folder = os.path.realpath(snapshot.folder)
        self.now = now or time.time()
        self.changes: dict[str, Change] = {}  # by name in the folder, or by absolute path outside it
        self.steps: list[str] = []  # what it does, for the person
        self.retired: dict[str, str] = {}  # where each memory that it retires goes
        self.edits: list[tuple[Document, list[Splice]]] = []  # rewordings, which keep a passage's origin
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
            changed = {name: self._as_read(name) for name in self._unseen}
            self._snapshot = self._snapshot.updated(changed)
            self._unseen.clear()
        return self._snapshot

    def _as_read(self, name: str) -> Document | bool:
        """The document of that name, or else whether there is a file."""
        if not self.content(name):
            return False
        content = self.content(self._followed(name))
        if not content or not is_live(name):
            return True
        try:
            return Document(name, utf8.decode(content.data, name), content.mtime_ns / 1e9)
        except utf8.NotUtf8:
            return True

    def content(self, name: str) -> Content | None:
        if name in self.changes:
            return self.changes[name].after
        return read_content(os.path.join(self.folder, name))

    def text(self, name: str) -> str:
        """For reading only: bytes that are not UTF-8 are replaced. Empty when there is no such file."""
        content = self.content(name)
        if not content:
            return ""
        return utf8.lossy(content.data)

    def _followed(self, name: str) -> str:
        """The file that a name leads to. An absolute path, if that is outside the folder."""
        path = os.path.join(self.folder, name)
        if name in self.changes:
            planned = self.changes[name].after
            if planned and planned.is_link:
                path = os.path.join(os.path.dirname(path), os.fsdecode(planned.data))
        real = os.path.realpath(path)
        if not is_inside(real, self.folder):
            return real
        return os.path.relpath(real, self.folder).replace(os.sep, "/")

    def can_edit(self, name: str) -> bool:
        return not os.path.isabs(self._followed(name))

    def put(self, name: str, after: Content | None) -> None:
        """Set a directory entry, without following it if it is a link."""
        path = os.path.normpath(os.path.join(self.folder, name))
        parent = os.path.dirname(path)
        is_behind_link = os.path.realpath(parent) != parent
        leaves_folder = not os.path.isabs(name) and not is_inside(parent, self.folder)
        if is_behind_link or leaves_folder:
            raise Refused(f"{name} lies behind a link or outside the memory folder, so nothing was changed.")
        if name in self.changes:
            before = self.changes[name].before
        else:
            before = self._as_snapshotted(name)
        self.changes[name] = Change(before, after)
        if _same_bytes_and_mode(before, after):
            del self.changes[name]
        if not os.path.isabs(name):
            self._unseen.add(name)

    def _as_snapshotted(self, name: str) -> Content | None:
        """The content that the edits were worked out from. Applying the plan checks that the file still has it."""
        content = self.content(name)
        document = self._snapshot.documents.get(name)
        if not document:
            return content
        if not content:
            return Content(utf8.encode(document.text), 0o644, 0)
        if content.is_link:
            return content
        return content._replace(data=utf8.encode(document.text, like=content.data))

    def write(self, name: str, text: str) -> None:
        """Replace a file's text. A memory keeps its mtime, which the client takes for its age."""
        if not self.can_edit(name):
            raise Refused(f"{name} is a link that leads out of the memory folder, so nothing was changed.")
        document = self._snapshot.documents.get(name)
        is_memory = document and not document.scan.is_index and not name.startswith(GRAPH)
        self._write(self._followed(name), text, keep_mtime=bool(is_memory))
        self._unseen.add(name)

    def write_outside(self, path: str, text: str) -> None:
        """Write a file outside the folder. Only for a file that the person has asked to change."""
        self._write(os.path.realpath(path), text, keep_mtime=False)

    def _write(self, name: str, text: str, keep_mtime: bool) -> None:
        old = self.content(name)
        mode = old.mode if old else self._mode_for_new_files()
        if old and keep_mtime:
            mtime_ns = old.mtime_ns
        else:
            mtime_ns = time.time_ns()
        self.put(name, Content(utf8.encode(text, like=old.data if old else b""), mode, mtime_ns))

    def _mode_for_new_files(self) -> int:
        if not os.path.isdir(self.folder):
            return 0o644
        return os.stat(self.folder).st_mode & 0o666

    def edit(self, document: Document, splices: Iterable[Splice]) -> None:
        splices = list(splices)
        text = spliced(document.text, splices)
        if text != document.text:
            self.write(document.name, text)
            self.edits.append((document, splices))

    def edit_outside(self, document: Document, splices: list[Splice]) -> None:
        self.write_outside(document.name, spliced(document.text, splices))
        self.edits.append((document, splices))

    def rewrite(self, name: str, text: str) -> None:
        """Write text that a person has edited. Unlike a repair, this renews the memory's mtime."""
        self.write(name, text)
        followed = self._followed(name)
        content = self.content(followed)
        if content:
            content = content._replace(mtime_ns=time.time_ns())
        self.put(followed, content)

    def move(self, source: str, target: str) -> None:
        if source in self.changes:
            content = self.changes[source].after
        else:
            content = self._as_snapshotted(source)
        self.put(target, content)
        self.put(source, None)

    def free_name(self, name: str) -> str:
        """The name itself, or with -2, -3 and so on, so that nothing is overwritten."""
        if not self.content(name):
            return name
        return next(option for option in numbered(name) if not self.content(option))


def numbered(name: str) -> Iterator[str]:
    """plan-2.md, plan-3.md and so on."""
    stem, extension = os.path.splitext(name)
    return (f"{stem}-{number}{extension}" for number in itertools.count(2))


def diff(changes: dict[str, Change]) -> str:
    moves = _moves(changes)
    shown = [f"moved {source} -> {target}\n" for source, target in moves.items()]
    moved = {*moves.keys(), *moves.values()}
    for name in sorted(changes.keys() - moved):
        if is_inside(name, os.path.realpath(state_path("folders"))):
            shown.append(f"noted in {name}\n")  # our own records hold hashes, which tell a reader nothing
            continue
        before, after = changes[name]
        shown.append(unified_diff(name, _shown_text(before), _shown_text(after)))
    return "".join(shown)


def _moves(changes: dict[str, Change]) -> dict[str, str]:
    """From source to target, for each file that goes while another with its bytes arrives."""
    gone = {}
    arrived = {}
    for name, (before, after) in changes.items():
        if before and not after:
            gone[before.data] = name
        elif after and not before:
            arrived[name] = after.data
    moves = {}
    for target, data in arrived.items():
        if data in gone:
            source = gone.pop(data)
            moves[source] = target
    return moves


def _shown_text(content: Content | None) -> str | None:
    if not content:
        return None
    return utf8.lossy(content.data)
