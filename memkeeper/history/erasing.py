"""Erase one file's past from a folder's history. This is the only thing that cannot be undone."""

import os
from typing import NamedTuple

from memkeeper.core import state
from memkeeper.history import retention
from memkeeper.history.past import name_before_retiring, past_of, renames
from memkeeper.history.records import FileChange, Stored, Versions
from memkeeper.history.store import BLOBS, Store
from memkeeper.memory.snapshot import is_retired


class Past(NamedTuple):
    """All that the history has of one file, under its earlier names and as retired copies too."""

    changes: list[tuple[int, FileChange]]  # each with its record's number
    present: Versions

    @property
    def versions(self) -> set[Stored]:
        return {*self.present.values(), *(version for _, file in self.changes for version in file.versions)}

    def erasable(self, changing: list[str]) -> set[str]:
        """The blobs of its past. A version that is in the folder now is left out, unless its file is to change."""
        staying = {version.blobs[-1] for name, version in self.present.items() if name not in changing}
        return {version.blobs[-1] for version in self.versions} - staying


def find_past(store: Store, name: str, homes: dict[str, str]) -> Past:
    """`homes` has the name that each retired file had, as far as the reports say."""
    copies = [name, *_retired_copies(store, name, homes)]
    changes = [(step.record.id, file) for copy in copies for step in past_of(store, copy) for file in step.files]
    return Past(changes, {other: version for other, version in store.present().items() if other in copies})


def _retired_copies(store: Store, name: str, homes: dict[str, str]) -> list[str]:
    """A retired plan-2.md may have been plan.md or plan-2.md, so its own name counts only when nothing else tells."""
    found = dict(homes)
    for record in map(store.record, store.ids()):
        arrivals = [file.name for file in record.files if is_retired(file.name) and not file.before]
        sources = renames(store, record) if arrivals else {}
        for retired in arrivals:
            if retired in sources and not is_retired(sources[retired].name):
                found[retired] = sources[retired].name
        for file in record.files:
            if is_retired(file.name) and not file.name.endswith("/REPORT.md"):
                found.setdefault(file.name, name_before_retiring(file.name))
    return [retired for retired, home in found.items() if home == name]


def erase(store: Store, past: Past, blobs: set[str]) -> None:
    """Take the file out of the records that name these blobs. Another file that had the same bytes keeps them."""
    hits = {(number, file.name) for number, file in past.changes if blobs.intersection(file.blobs)}
    sources = set()
    for record in store.newest_first():
        names = [file.name for file in record.files if (record.id, file.name) in hits]
        if names:
            left = [file for file in record.files if file.name not in names]
            store.save(record._replace(files=left, purged=[*record.purged, *names]))
        if record.adopted:
            sources.add(record.adopted.partition(":")[0])
    retention.drop_versions(store, list(store.newest_first()))
    for key in sources:  # the history that `adopt` brought is still in the old place too
        for blob in blobs.difference(store.blobs()):
            state.remove(state.state_path("folders", os.path.basename(key), "history", BLOBS, blob))
