"""The kept copies of a repository's handoffs. They lie outside its checkouts, any of which may be removed."""

import contextlib
import glob
import hashlib
import os
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass

from memkeeper import state
from memkeeper.claude.folders import project_root
from memkeeper.errors import MemkeeperError

OPEN = "open"
DONE = "done"
REPLACED = "replaced"  # by a later one of the same writer
TAKEN = "taken up"
_INDEX = "index.json"
_MUTEX_SECONDS = 1


@dataclass
class Copy:
    number: int
    file: str  # holds its text
    checkout: str
    written: float
    checksum: str = ""
    branch: str = ""
    session: str = ""
    client: str = ""  # the process that ran the session; /clear changes the session and not this
    status: str = OPEN
    place: str = ""  # the file in the checkout that held it when last seen, if any

    def read(self) -> bytes:
        try:
            with open(self.file, "rb") as file:
                return file.read()
        except FileNotFoundError:
            return b""


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Copies:
    """All of them for the repository that `root` is a checkout of, oldest first."""

    def __init__(self, root: str) -> None:
        self._folder = state.folder_state(project_root(root), "handoffs")
        self._saved = state.read_record(self._beside_index(_INDEX)).get("copies", [])
        self.all = [Copy(**row) for row in self._saved]
        for copy in self.all:
            copy.file = self._beside_index(copy.file)

    def numbered(self, number: int) -> Copy:
        for copy in self.all:
            if copy.number == number:
                return copy
        raise MemkeeperError(f"There is no handoff {number}.", "To see them all: memkeeper handoff list")

    def open_in(self, root: str) -> list[Copy]:
        return [copy for copy in self.all if copy.checkout == root and copy.status == OPEN]

    def held_by(self, path: str) -> Copy | None:
        return next((copy for copy in self.all if copy.place == path), None)

    def own(self, root: str, client: str) -> Copy | None:
        """The open handoff that a client wrote in a checkout."""
        if not client:
            return None
        return next((copy for copy in reversed(self.open_in(root)) if copy.client == client), None)

    def add(self, root: str) -> Copy:
        name = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(4).hex()}.md"
        copy = Copy(len(self.all) + 1, self._beside_index(name), root, time.time())
        self.all.append(copy)
        return copy

    def add_unlisted(self, root: str) -> None:
        """List the texts that were kept for a checkout without an index, as by an earlier version."""
        listed = {os.path.basename(copy.file) for copy in self.all}
        folder = state.folder_state(root, "handoffs")
        for name in sorted(glob.glob("*.md", root_dir=folder)):
            if name not in listed:
                found = Copy(len(self.all) + 1, os.path.join(folder, name), root, 0, status=DONE)
                found.written = os.path.getmtime(found.file)
                if folder != self._folder:
                    state.write_atomically(self._beside_index(name), found.read())
                    found.file = self._beside_index(name)
                self.all.append(found)

    def save(self) -> None:
        rows = [{**asdict(copy), "file": os.path.basename(copy.file)} for copy in self.all]
        if rows != self._saved:
            state.write_record(self._beside_index(_INDEX), {"copies": rows})
            self._saved = rows

    def _beside_index(self, name: str) -> str:
        return os.path.join(self._folder, name)


@contextlib.contextmanager
def changing(root: str) -> Iterator[Copies]:
    """One process at a time. What is changed is saved, unless an error is raised."""
    with state.mutex(project_root(root), "handoffs", _MUTEX_SECONDS):
        copies = Copies(root)
        yield copies
        copies.save()
