"""The kept copies of a repository's handoffs. They lie outside its checkouts, any of which may be removed."""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator

from memkeeper.claude.folders import project_root
from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import is_inside

OPEN = "open"
DONE = "done"
REPLACED = "replaced"  # by a later one of the same writer
TAKEN = "taken up"
_INDEX = "index.json"
_MUTEX_SECONDS = 1
MAX_PUT_AWAY = 200
MAX_PUT_AWAY_BYTES = 20 * 1024 * 1024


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
        # The folders above a project that has gone may belong to another repository.
        self._folder = state.folder_state(project_root(root) if os.path.exists(root) else root, "handoffs")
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
        copy = Copy(self._next_number(), self._beside_index(name), root, time.time())
        self.all.append(copy)
        return copy

    def _next_number(self) -> int:
        return max((copy.number for copy in self.all), default=0) + 1

    def add_unlisted(self, root: str) -> None:
        """List the texts that were kept for a checkout without an index."""
        listed = {os.path.basename(copy.file) for copy in self.all}
        folder = state.folder_state(root, "handoffs")
        if not os.path.isdir(folder):
            return
        for name in sorted(os.listdir(folder)):
            if not name.endswith(".md") or name in listed:
                continue
            path = os.path.join(folder, name)
            found = Copy(self._next_number(), path, root, os.path.getmtime(path), status=DONE)
            if folder != self._folder:
                state.write_atomically(self._beside_index(name), found.read())
                state.remove(path)  # or it would be listed again once it has expired
                found.file = self._beside_index(name)
            self.all.append(found)

    def take_over(self, copy: Copy) -> None:
        """Add a copy from another repository's list, under a new number."""
        state.write_atomically(self._beside_index(os.path.basename(copy.file)), copy.read())
        copy.file = self._beside_index(os.path.basename(copy.file))
        copy.number = self._next_number()
        self.all.append(copy)

    def erase(self, copy: Copy) -> None:
        self.all.remove(copy)
        state.remove(copy.file)

    def _expire(self) -> None:
        """Delete the oldest of those put away, beyond the caps. The latest always stays."""
        put_away = [copy for copy in self.all if copy.status != OPEN and not copy.place]
        size = 0
        for newer, copy in enumerate(sorted(put_away, key=lambda copy: copy.written, reverse=True)):
            size += os.path.getsize(copy.file) if os.path.exists(copy.file) else 0
            if newer >= MAX_PUT_AWAY or (newer and size > MAX_PUT_AWAY_BYTES):
                self.erase(copy)

    def save(self) -> None:
        self._expire()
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


def follow_move(old_root: str, root: str, dry_run: bool) -> int:
    """Give a project the copies that were kept under its old path. Returns how many there were."""
    old = Copies(old_root)
    old.add_unlisted(old_root)
    if dry_run or not old.all:
        return len(old.all)
    with changing(root) as copies:
        # A handoff file that came along with the project may have been copied anew already.
        known = {copy.checksum for copy in copies.all if copy.checksum}
        for copy in old.all:
            if copy.checksum in known:
                continue
            copy.checkout = _moved(copy.checkout, old_root, root)
            copy.place = _moved(copy.place, old_root, root)
            if copy.place and copies.held_by(copy.place):
                copy.place = ""
                copy.status = REPLACED
            copies.take_over(copy)
    shutil.rmtree(state.folder_state(old_root, "handoffs"))
    return len(old.all)


def _moved(path: str, old_root: str, root: str) -> str:
    if not is_inside(path, old_root):
        return path
    return os.path.normpath(os.path.join(root, os.path.relpath(path, old_root)))
