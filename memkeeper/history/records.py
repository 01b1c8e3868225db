"""What the history records: a change, the files that it touched, and their versions.

These are plain tuples, because a hook records after any tool call and cannot afford to import pydantic.
Each `decode` raises KeyError, TypeError or ValueError for JSON of another shape.
"""

import hashlib
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from memkeeper.core.lazy_regex import lazy_regex

_BLOB = lazy_regex(r"[0-9a-f]{64}")


def blob_of(data: bytes) -> str:
    """The name under which these bytes are stored."""
    return hashlib.sha256(data).hexdigest()


class Stored(NamedTuple):
    """One version of a file."""

    blob: str
    mode: int
    mtime_ns: int
    is_link: bool = False
    behind: "Stored | None" = None  # for a memory that is a symlink, the file that it led to

    @property
    def blobs(self) -> list[str]:
        if self.behind:
            return [self.blob, self.behind.blob]
        return [self.blob]

    def encode(self) -> dict[str, Any]:
        fields = {"blob": self.blob, "mode": self.mode, "mtime_ns": self.mtime_ns, "is_link": self.is_link}
        if self.behind:
            fields["behind"] = self.behind.encode()
        return fields

    @classmethod
    def decode(cls, fields: dict[str, Any]) -> "Stored":
        if not _BLOB.fullmatch(fields["blob"]):  # it becomes a file name
            raise ValueError("not the name of a blob")
        behind = cls.decode(fields["behind"]) if "behind" in fields else None
        return cls(fields["blob"], int(fields["mode"]), int(fields["mtime_ns"]), bool(fields.get("is_link")), behind)


Versions = dict[str, Stored]  # by file name


class FileChange(NamedTuple):
    name: str
    before: Stored | None
    after: Stored | None

    @property
    def versions(self) -> list[Stored]:
        return [version for version in (self.before, self.after) if version]

    @property
    def blobs(self) -> list[str]:
        return [blob for version in self.versions for blob in version.blobs]

    def encode(self) -> dict[str, Any]:
        before = self.before.encode() if self.before else None
        after = self.after.encode() if self.after else None
        return {"name": self.name, "before": before, "after": after}

    @classmethod
    def decode(cls, fields: dict[str, Any]) -> "FileChange":
        before = Stored.decode(fields["before"]) if fields["before"] else None
        after = Stored.decode(fields["after"]) if fields["after"] else None
        if not (before or after):
            raise ValueError("no version of the file")
        return cls(str(fields["name"]), before, after)


class Record(NamedTuple):
    """One change to a folder."""

    id: int
    time: float
    author: str
    summary: str
    ours: bool  # made by a memkeeper command, and not only noticed
    files: list[FileChange]
    undoes: int | None = None
    purged: Sequence[str] = ()
    adopted: str = ""  # for a change that `adopt` brought: the key of the folder it was made in, and its number there

    @property
    def date(self) -> str:
        return time.strftime("%Y-%m-%d", time.localtime(self.time))

    def is_by(self, author: str) -> bool:
        """Whether it is a command of that session or person. A session's branch, given in brackets, may change."""
        return self.ours and self.author.partition(" (")[0] == author.partition(" (")[0]

    def file(self, name: str) -> FileChange | None:
        return next((file for file in self.files if file.name == name), None)

    def encode(self) -> dict[str, Any]:
        return {**self._asdict(), "files": [file.encode() for file in self.files]}

    @classmethod
    def decode(cls, fields: dict[str, Any]) -> "Record":
        return cls(
            id=int(fields["id"]),
            time=float(fields["time"]),
            author=str(fields["author"]),
            summary=str(fields["summary"]),
            ours=bool(fields["ours"]),
            files=[FileChange.decode(file) for file in fields["files"]],
            undoes=int(fields["undoes"]) if fields.get("undoes") else None,
            purged=[str(name) for name in fields.get("purged", [])],
            adopted=str(fields.get("adopted", "")),
        )


class Manifest(NamedTuple):
    """The folder as it was last recorded."""

    files: Versions
    unread: set[str]  # files that were there at the first checkpoint, and that none has been able to read yet

    def encode(self) -> dict[str, Any]:
        return {"files": {name: stored.encode() for name, stored in self.files.items()}, "unread": sorted(self.unread)}

    @classmethod
    def decode(cls, fields: dict[str, Any]) -> "Manifest":
        files = {name: Stored.decode(stored) for name, stored in dict(fields["files"]).items()}
        return cls(files, set(fields.get("unread", [])))


class Untold(NamedTuple):
    """What the next session start has to look at."""

    changes: set[int]  # those that may hold a loss
    damaged: set[str]  # files of the history that were set aside

    def encode(self) -> dict[str, Any]:
        return {"changes": sorted(self.changes), "damaged": sorted(self.damaged)}

    @classmethod
    def decode(cls, fields: dict[str, Any]) -> "Untold":
        return cls(set(map(int, fields["changes"])), set(map(str, fields.get("damaged", []))))
