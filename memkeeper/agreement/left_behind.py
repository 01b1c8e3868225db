"""Find, by the history, the index lines and descriptions that edits have left behind."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memkeeper.agreement.summaries import Edit, Summary, summaries
from memkeeper.history.records import Stored, blob_of
from memkeeper.history.store import Store
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept
from memkeeper.memory.snapshot import Snapshot

CHANGES_READ = 500  # the latest of the history


class LeftBehind(NamedTuple):
    summary: Summary
    memory: str
    phrases: list[str]  # what the summary still says, and the memory no longer does


def left_behind(snapshot: Snapshot, kept: dict[str, Kept]) -> Iterator[LeftBehind]:
    """By the history: each summary that has stood unchanged while its memory lost some of its words."""
    past = _Past(snapshot)
    edited = [memory for memory in snapshot.memories if memory.name in past.versions]
    indexes = [index for index in snapshot.indexes if index.name not in snapshot.conflict_copies]
    for name, own in summaries(snapshot, indexes, edited).items():
        memory = snapshot.documents[name]
        for summary in own:
            earlier = past.versions_under(summary, memory, kept.get(name))
            phrases = next(filter(None, (Edit(version, memory).took_from(summary) for version in earlier)), None)
            if phrases:
                yield LeftBehind(summary, name, phrases)


class _Version(NamedTuple):
    stored: Stored
    indexes: list[Stored]  # as they were when it was replaced


class _Past:
    """The earlier versions of each file that was edited, newest first."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._store = Store(snapshot.folder)
        self._texts: dict[Stored, str] = {}
        self.versions: defaultdict[str, list[_Version]] = defaultdict(list)
        present = self._store.present()
        self._indexes = {index.name: present[index.name] for index in snapshot.indexes if index.name in present}
        for name in present.keys() & snapshot.documents.keys():
            is_recorded = blob_of(snapshot.documents[name].text.encode()) in present[name].blobs
            if not is_recorded:
                self._add(name, present[name])
        for record in islice(self._store.newest_first(), CHANGES_READ):
            replaced = {file.name: file.before for file in record.files if file.before and file.after}
            self._indexes |= {name: replaced[name] for name in replaced.keys() & self._indexes.keys()}
            for name, stored in replaced.items():
                self._add(name, stored)

    def _add(self, name: str, stored: Stored) -> None:
        self.versions[name].append(_Version(stored, list(self._indexes.values())))

    def _text(self, stored: Stored) -> str:
        if stored not in self._texts:
            self._texts[stored] = self._store.text(stored)
        return self._texts[stored]

    def versions_under(self, summary: Summary, memory: Document, kept: Kept | None) -> Iterator[Document]:
        """Back to when the summary was written, or the memory was last kept."""
        settled = kept.checksum if kept and not kept.unsure else None
        later = memory
        for version in self.versions[memory.name]:
            places = [version.stored] if summary.document is memory else version.indexes
            if later.checksum == settled or not any(summary.text in self._text(place) for place in places):
                return
            later = Document(memory.name, self._text(version.stored), 0)
            yield later
