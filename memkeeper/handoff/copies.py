"""The kept copies of a repository's handoffs. They lie outside its checkouts, any of which may be removed."""

import contextlib
import os
import time
from collections.abc import Iterator

from memkeeper.claude.folders import project_root
from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError

OPEN = "open"
DONE = "done"
REPLACED = "replaced"  # by a later one of the same writer
TAKEN = "taken up"
_INDEX = "index.json"
_MUTEX_SECONDS = 1


class Copy:
    """Not a dataclass, whose import would add a third to the handoff hook's time."""

    def __init__(self, number: int, file: str, checkout: str, written: float, **details: str) -> None:
        self.number = number
        self.file = file  # holds its text
        self.checkout = checkout
        self.written = written
        self.checksum = details.get("checksum", "")
        self.branch = details.get("branch", "")
        self.session = details.get("session", "")
        self.client = details.get("client", "")  # the process that ran the session, which /clear does not change
        self.status = details.get("status", OPEN)
        self.place = details.get("place", "")  # the file in the checkout that held it when last seen, if any

    def read(self) -> bytes:
        try:
            with open(self.file, "rb") as file:
                return file.read()
        except FileNotFoundError:
            return b""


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
        if not os.path.isdir(folder):
            return
        for name in sorted(os.listdir(folder)):
            if not name.endswith(".md") or name in listed:
                continue
            path = os.path.join(folder, name)
            found = Copy(len(self.all) + 1, path, root, os.path.getmtime(path), status=DONE)
            if folder != self._folder:
                state.write_atomically(self._beside_index(name), found.read())
                found.file = self._beside_index(name)
            self.all.append(found)

    def save(self) -> None:
        rows = [{**vars(copy), "file": os.path.basename(copy.file)} for copy in self.all]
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
