"""origins.json: when each passage was first seen, and where the project stood then. It holds hashes, and no text."""

from typing import Any, NamedTuple

from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError

_FILE = "origins.json"
MAX_PASSAGES = 200_000


class Moment(NamedTuple):
    """Where the project stood at one checkpoint."""

    time: float
    commit: str  # empty without git
    edited: list[str]  # hashes of the paths that differed from that commit
    deleted: list[str]  # and of those that were gone


class Entry(NamedTuple):
    moment: int  # its place among the stored moments
    written: float  # by its file's own dates. Long before the moment, for text that is older than origins.json


class StoredOrigins:
    def __init__(self) -> None:
        self.moments: list[Moment] = []
        self.passages: dict[str, list[Any]] = {}  # by hash, oldest first: the fields of an Entry
        self.cited: dict[str, dict[str, list[str]]] = {}  # by passage, then path: fingerprints of files outside git
        self.files_read: list[str] = []  # hashes of the names and signatures of the files that it has read

    def entry(self, passage: str) -> Entry | None:
        fields = self.passages.get(passage)
        return Entry(*fields) if fields else None

    def copy_entry(self, source: str, target: str) -> None:
        self.passages.setdefault(target, self.passages[source])
        if source in self.cited:
            self.cited.setdefault(target, self.cited[source])

    def shrink(self, live: set[str]) -> None:
        """Forget the oldest passages beyond the limit: first those that no file has any more."""
        by_need = sorted(self.passages, key=lambda passage: passage in live)
        for passage in by_need[: len(by_need) - MAX_PASSAGES * 9 // 10]:
            del self.passages[passage]
            self.cited.pop(passage, None)
        used = sorted({fields[0] for fields in self.passages.values()})
        renumbered = {old: new for new, old in enumerate(used)}
        self.moments = [self.moments[old] for old in used]
        self.passages = {key: [renumbered[moment], written] for key, (moment, written) in self.passages.items()}


def path_of(folder: str) -> str:
    return state.folder_state(folder, _FILE)


def load(folder: str) -> StoredOrigins:
    """A file that is missing, damaged or from a newer memkeeper reads as empty: origins then come from dates."""
    try:
        return _decoded(state.read_record(path_of(folder)))
    except (MemkeeperError, OSError, KeyError, TypeError, ValueError, AttributeError, RecursionError):
        return StoredOrigins()


def _decoded(record: dict[str, Any]) -> StoredOrigins:
    stored = StoredOrigins()
    for moment in record["moments"]:
        fields = float(moment["time"]), str(moment["commit"]), list(moment["edited"]), list(moment["deleted"])
        stored.moments.append(Moment(*fields))
    places = range(len(stored.moments))
    for moment, written in record["passages"].values():
        if type(moment) is not int or moment not in places or not isinstance(written, int | float):
            raise ValueError("not an entry")
    stored.passages = record["passages"]
    for passage, files in record["cited"].items():
        stored.cited[passage] = {path: list(map(str, fingerprint)) for path, fingerprint in files.items()}
    stored.files_read = list(map(str, record["files_read"]))
    return stored


def is_from_newer_release(folder: str) -> bool:
    """Such a file is left as it is."""
    try:
        state.read_record(path_of(folder))
    except MemkeeperError as error:
        return error.__cause__ is None
    return False


def save(folder: str, stored: StoredOrigins) -> None:
    """The caller holds the folder's `origins` mutex."""
    record = {
        "moments": [moment._asdict() for moment in stored.moments],
        "passages": stored.passages,
        "cited": stored.cited,
        "files_read": stored.files_read,
    }
    state.write_record(path_of(folder), record)
