"""The history on disk: numbered records of changes, and file contents stored once by their hash."""

import hashlib
import os
import time
from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, Field, PlainValidator, ValidationError

from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.core.paths import is_inside
from memkeeper.core.text import DAY
from memkeeper.history.watch import PENDING, history_path
from memkeeper.memory.plan import Change, Content

KEEP_DAYS = 180
KEEP_AT_LEAST = 50
KEEP_AT_MOST = 2000
_MANIFEST = "manifest.json"

Text = Annotated[str, PlainValidator(str)]  # pydantic's own str turns down file names that are not UTF-8


class Stored(BaseModel):
    blob: str = Field(pattern=r"^[0-9a-f]{64}$")
    mode: int
    mtime_ns: int
    is_link: bool = False


class FileChange(BaseModel):
    name: Text
    before: Stored | None
    after: Stored | None

    @property
    def versions(self) -> list[Stored]:
        return [version for version in (self.before, self.after) if version]


class Record(BaseModel):
    id: int
    time: float
    author: Text
    summary: Text
    ours: bool  # made by a memkeeper command, and not only noticed
    undoes: int | None = None
    files: list[FileChange]
    purged: list[Text] = []

    @property
    def date(self) -> str:
        return time.strftime("%Y-%m-%d", time.localtime(self.time))

    def is_by(self, author: str) -> bool:
        """Whether it is a command of that session or person. A session's branch, given in brackets, may change."""
        return self.ours and self.author.partition(" (")[0] == author.partition(" (")[0]

    def file(self, name: str) -> FileChange | None:
        return next((file for file in self.files if file.name == name), None)


def blob_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Store:
    """Callers that write hold the folder's history mutex."""

    def __init__(self, folder: str) -> None:
        self.folder = os.path.realpath(folder)
        self._root = history_path(folder)

    def path(self, *names: str) -> str:
        return os.path.join(self._root, *names)

    def keep(self, content: Content | None, durable: bool = True) -> Stored | None:
        if not content:
            return None
        blob = blob_of(content.data)
        path = self.path("blobs", blob)
        if not os.path.exists(path) or os.path.getsize(path) != len(content.data):
            state.write_atomically(path, content.data, durable=durable)
        return Stored(blob=blob, mode=content.mode, mtime_ns=content.mtime_ns, is_link=content.is_link)

    def content(self, stored: Stored | None) -> Content | None:
        if not stored:
            return None
        with open(self.path("blobs", stored.blob), "rb") as file:
            data = file.read()
        if blob_of(data) != stored.blob:
            raise MemkeeperError(f"{file.name} is damaged, so that version cannot be brought back.")
        return Content(data, stored.mode, stored.mtime_ns, stored.is_link)

    def text(self, stored: Stored | None) -> str:
        """For comparing versions. One that is missing or damaged reads as empty, so that it hides no other."""
        try:
            content = self.content(stored)
        except (MemkeeperError, FileNotFoundError):
            return ""
        if not content:
            return ""
        return content.data.decode(errors="replace")

    def changes(self, record: Record) -> dict[str, Change]:
        return {
            self._name_now(file.name): Change(self.content(file.before), self.content(file.after))
            for file in record.files
        }

    def _name_now(self, name: str) -> str:
        """A change can include files of our own, such as kept.json, and those move when the folder does."""
        if not os.path.isabs(name):
            return name
        every_state = os.path.realpath(state.state_path("folders"))
        path = os.path.realpath(name)
        if not is_inside(path, every_state):
            return name
        _key, *inside = os.path.relpath(path, every_state).split(os.sep)
        return os.path.realpath(state.folder_state(self.folder, *inside))

    def manifest(self) -> dict[str, Stored] | None:
        """The folder as last recorded, or None before the first checkpoint."""
        files = state.read_record(self.path(_MANIFEST)).get("files")
        if files is None:
            return None
        return {name: Stored.model_validate(stored) for name, stored in files.items()}

    def unread(self) -> set[str]:
        """Files that were there at the first checkpoint, and that none has been able to read yet."""
        return set(state.read_record(self.path(_MANIFEST)).get("unread", []))

    def save_manifest(self, files: dict[str, Stored], unread: set[str]) -> None:
        versions = {name: stored.model_dump() for name, stored in files.items()}
        state.write_record(self.path(_MANIFEST), {"files": versions, "unread": sorted(unread)})

    def _listing(self, subfolder: str) -> list[str]:
        if not os.path.isdir(self.path(subfolder)):
            return []
        return os.listdir(self.path(subfolder))

    def ids(self) -> list[int]:
        stems = (name.removesuffix(".json") for name in self._listing("changes") if name.endswith(".json"))
        return sorted(int(stem) for stem in stems if stem.isdecimal())

    def next_id(self) -> int:
        return max(self.ids(), default=0) + 1

    def _record_path(self, number: int) -> str:
        return self.path("changes", f"{number:06}.json")

    def record(self, number: int) -> Record:
        record = _read(self._record_path(number))
        if not record:
            raise Refused(f"There is no change {number}.", "`memkeeper log` lists them.")
        return record

    def newest_first(self) -> Iterator[Record]:
        return map(self.record, reversed(self.ids()))

    def save(self, record: Record) -> None:
        state.write_record(self._record_path(record.id), record.model_dump())

    def pending(self) -> Record | None:
        return _read(self.path(PENDING))

    def begin(self, record: Record) -> None:
        state.write_record(self.path(PENDING), record.model_dump())

    def finish(self, record: Record) -> None:
        """Safe to repeat after a crash at any point."""
        files = self.manifest() or {}
        for file in record.files:
            files.pop(file.name, None)
            if file.after and not os.path.isabs(file.name):
                files[file.name] = file.after
        self.save_manifest(files, self.unread())
        self.save(record)
        state.remove(self.path(PENDING))

    def expire(self) -> None:
        ids = self.ids()
        oldest = time.time() - KEEP_DAYS * DAY
        too_many = set(ids[:-KEEP_AT_MOST])
        expired = [number for number in ids[:-KEEP_AT_LEAST] if number in too_many or self.record(number).time < oldest]
        for number in expired:
            os.unlink(self._record_path(number))
        if expired:
            self.drop_unused_blobs()

    def drop_unused_blobs(self) -> None:
        records = list(self.newest_first())
        pending = self.pending()
        if pending:
            records.append(pending)
        used = {stored.blob for stored in (self.manifest() or {}).values()}
        for record in records:
            used.update(version.blob for file in record.files for version in file.versions)
        for blob in self._listing("blobs"):
            if blob not in used:
                os.unlink(self.path("blobs", blob))


def _read(path: str) -> Record | None:
    fields = state.read_record(path)
    if not fields:
        return None
    try:
        return Record.model_validate(fields)
    except ValidationError as error:
        raise MemkeeperError(f"{path} is damaged: {error.errors()[0]['msg']}", "Move it aside.") from None
