"""The history on disk: numbered records of changes, and file contents stored once by their hash."""

import hashlib
import os
import time
from collections.abc import Iterator
from typing import Annotated

from pydantic import BaseModel, Field, PlainValidator, ValidationError

from memkeeper import state
from memkeeper.errors import MemkeeperError, Refused
from memkeeper.history.watch import PENDING, history_path
from memkeeper.memory.plan import Change, Content
from memkeeper.text import DAY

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


class Record(BaseModel):
    id: int
    time: float
    author: Text
    summary: Text
    ours: bool  # made by a memkeeper command, and not only noticed
    undoes: int | None = None
    files: list[FileChange]
    purged: list[Text] = []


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
        blob = hashlib.sha256(content.data).hexdigest()
        path = self.path("blobs", blob)
        if not os.path.exists(path) or os.path.getsize(path) != len(content.data):
            state.write_atomically(path, content.data, durable=durable)
        return Stored(blob=blob, mode=content.mode, mtime_ns=content.mtime_ns, is_link=content.is_link)

    def content(self, stored: Stored | None) -> Content | None:
        if not stored:
            return None
        with open(self.path("blobs", stored.blob), "rb") as file:
            data = file.read()
        if hashlib.sha256(data).hexdigest() != stored.blob:
            raise MemkeeperError(f"{file.name} is damaged, so that version cannot be brought back.")
        return Content(data, stored.mode, stored.mtime_ns, stored.is_link)

    def changes(self, record: Record) -> dict[str, Change]:
        return {file.name: Change(self.content(file.before), self.content(file.after)) for file in record.files}

    def manifest(self) -> dict[str, Stored] | None:
        """The folder as last recorded, or None before the first checkpoint."""
        files = state.read_record(self.path(_MANIFEST)).get("files")
        return None if files is None else {name: Stored.model_validate(stored) for name, stored in files.items()}

    def save_manifest(self, files: dict[str, Stored]) -> None:
        state.write_record(self.path(_MANIFEST), {"files": {name: file.model_dump() for name, file in files.items()}})

    def ids(self) -> list[int]:
        names = os.listdir(self.path("changes")) if os.path.isdir(self.path("changes")) else []
        return sorted(int(name[:-5]) for name in names if name.endswith(".json") and name[:-5].isdecimal())

    def next_id(self) -> int:
        return max(self.ids(), default=0) + 1

    def _record_path(self, number: int) -> str:
        return self.path("changes", f"{number:06}.json")

    def record(self, number: int) -> Record:
        if record := _read(self._record_path(number)):
            return record
        raise Refused(f"There is no change {number}.", "`memkeeper log` lists them.")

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
        self.save_manifest(files)
        self.save(record)
        state.remove(self.path(PENDING))

    def expire(self) -> None:
        ids, oldest = self.ids(), time.time() - KEEP_DAYS * DAY
        too_many = set(ids[:-KEEP_AT_MOST])
        expired = [number for number in ids[:-KEEP_AT_LEAST] if number in too_many or self.record(number).time < oldest]
        for number in expired:
            os.unlink(self._record_path(number))
        if expired:
            self.drop_unused_blobs()

    def drop_unused_blobs(self) -> None:
        records = [*self.newest_first(), *filter(None, [self.pending()])]
        versions = [side for record in records for file in record.files for side in (file.before, file.after)]
        used = {stored.blob for stored in (*versions, *(self.manifest() or {}).values()) if stored}
        for blob in os.listdir(self.path("blobs")) if os.path.isdir(self.path("blobs")) else ():
            if blob not in used:
                os.unlink(self.path("blobs", blob))


def _read(path: str) -> Record | None:
    fields = state.read_record(path)
    try:
        return Record.model_validate(fields) if fields else None
    except ValidationError as error:
        raise MemkeeperError(f"{path} is damaged: {error.errors()[0]['msg']}", "Move it aside.") from None
