"""The history on disk: numbered records of changes, and file contents stored once by their hash.

A record that cannot be read is set aside, so that it never stops the rest.
"""

import contextlib
import os
import time
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from memkeeper.core import state, utf8
from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.history.records import Manifest, Record, Stored, Untold, Versions, blob_of
from memkeeper.history.watch import LOSSES, PENDING, history_path
from memkeeper.memory.plan import Content

BLOBS = "blobs"
DAMAGED = "damaged"
_CHANGES = "changes"
_MANIFEST = "manifest.json"

_Decoded = TypeVar("_Decoded")


class LostVersion(MemkeeperError):
    """A version that is recorded, and whose text cannot be had."""


class Store:
    """Callers hold the folder's history mutex, as even a read may set a damaged record aside."""

    def __init__(self, folder: str) -> None:
        self.folder = os.path.realpath(folder)
        self.bytes_added = 0
        self._root = history_path(folder)

    def path(self, *names: str) -> str:
        return os.path.join(self._root, *names)

    def _listing(self, subfolder: str) -> list[str]:
        if not os.path.isdir(self.path(subfolder)):
            return []
        return os.listdir(self.path(subfolder))

    # Versions

    def keep(self, content: Content | None, durable: bool = True) -> Stored | None:
        if not content:
            return None
        stored = Stored(blob_of(content.data), content.mode, content.mtime_ns, content.is_link)
        if not self.has(stored):
            state.write_atomically(self.path(BLOBS, stored.blob), content.data, durable=durable)
            self.bytes_added += len(content.data)
        return stored

    def content(self, stored: Stored | None) -> Content | None:
        if not stored:
            return None
        path = self.path(BLOBS, stored.blob)
        try:
            with open(path, "rb") as file:
                data = file.read()
        except FileNotFoundError:
            raise LostVersion(f"{path} is no longer kept, so that version cannot be brought back.") from None
        if blob_of(data) != stored.blob:
            raise LostVersion(f"{path} is damaged, so that version cannot be brought back.")
        return Content(data, stored.mode, stored.mtime_ns, stored.is_link)

    def has(self, stored: Stored) -> bool:
        """Whether the version can be brought back."""
        try:
            return bool(self.content(stored.behind or stored))
        except LostVersion:
            return False

    def text(self, stored: Stored | None) -> str:
        """The text of a version, or the text behind a link. A lost one reads as empty, so that it hides no other."""
        if stored and stored.is_link:
            stored = stored.behind
        try:
            content = self.content(stored)
        except LostVersion:
            return ""
        return utf8.lossy(content.data) if content else ""

    def blobs(self) -> list[str]:
        return self._listing(BLOBS)

    # The present state

    def manifest(self) -> Manifest | None:
        """None before the first checkpoint, and after a damaged one was set aside."""
        return self.read(_MANIFEST, Manifest.decode)

    def present(self) -> Versions:
        manifest = self.manifest()
        return manifest.files if manifest else {}

    def save_manifest(self, manifest: Manifest) -> None:
        state.write_record(self.path(_MANIFEST), manifest.encode())

    def untold(self) -> Untold:
        untold = self.read(LOSSES, Untold.decode)
        if not untold:  # if it was damaged, there is now a new one that says so
            untold = self.read(LOSSES, Untold.decode)
        return untold or Untold(set(), set())

    def save_untold(self, untold: Untold) -> None:
        """The hooks take the file's absence to mean that there is nothing to tell."""
        if untold.changes or untold.damaged:
            state.write_record(self.path(LOSSES), untold.encode())
        else:
            state.remove(self.path(LOSSES))

    # Changes

    def ids(self) -> list[int]:
        stems = (name.removesuffix(".json") for name in self._listing(_CHANGES) if name.endswith(".json"))
        return sorted(int(stem) for stem in stems if stem.isdecimal())

    def next_id(self) -> int:
        return max(self.ids(), default=0) + 1

    def record(self, number: int) -> Record:
        name = _record_name(number)
        try:
            written = os.path.getmtime(self.path(name))
        except FileNotFoundError:
            raise Refused(f"There is no change {number}.", "`memkeeper log` lists them.") from None
        record = self.read(name, Record.decode)
        if record:
            return record._replace(id=number)
        # The stand-in keeps the number from being used again, and says in the log what happened.
        stand_in = Record(number, written, author="", summary="(its record was damaged)", ours=False, files=[])
        with contextlib.suppress(OSError):
            self.save(stand_in)
        return stand_in

    def newest_first(self) -> Iterator[Record]:
        return map(self.record, reversed(self.ids()))

    def save(self, record: Record) -> None:
        state.write_record(self.path(_record_name(record.id)), record.encode())

    def forget(self, number: int) -> None:
        os.unlink(self.path(_record_name(number)))

    # The change that is being made

    def pending(self) -> Record | None:
        return self.read(PENDING, Record.decode)

    def begin(self, record: Record) -> None:
        state.write_record(self.path(PENDING), record.encode())

    def abandon(self) -> None:
        state.remove(self.path(PENDING))

    def finish(self, record: Record) -> None:
        """Safe to repeat after a crash at any point."""
        manifest = self.manifest()
        if manifest:
            self.save_manifest(manifest._replace(files=after_change(manifest.files, record)))
        self.save(record)
        state.remove(self.path(PENDING))

    # Damage

    def read(self, name: str, decode: Callable[[dict[str, Any]], _Decoded]) -> _Decoded | None:
        """One of the history's JSON files. None if there is none, or if it is damaged."""
        if not os.path.exists(self.path(name)):
            return None
        try:
            return decode(state.read_record(self.path(name)))
        except (state.Damaged, KeyError, TypeError, ValueError):
            self.set_aside(name)
            return None

    def set_aside(self, name: str) -> None:
        """Move a file out of use, and have the person told."""
        target = self.path(DAMAGED, f"{time.strftime('%Y%m%d-%H%M%S')}-{os.path.basename(name)}")
        try:
            state.make_private_dir(self.path(DAMAGED))
            state.replace(self.path(name), target)
        except OSError:  # read-only, as in the client's sandbox
            return
        untold = self.untold()
        untold.damaged.add(name)
        self.save_untold(untold)


def after_change(files: Versions, record: Record) -> Versions:
    """The folder's files once the change is made. What it did outside the folder is left out."""
    after = dict(files)
    for file in record.files:
        after.pop(file.name, None)
        if file.after and not os.path.isabs(file.name):
            after[file.name] = file.after
    return after


def _record_name(number: int) -> str:
    return f"{_CHANGES}/{number:06}.json"
