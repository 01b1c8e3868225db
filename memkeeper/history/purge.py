"""Forget one file's past, as after a leaked secret. This is the only thing that cannot be undone."""

import re
import shutil
from typing import NamedTuple

from memkeeper.core import credentials
from memkeeper.core.state import folder_state
from memkeeper.history.past import past_of, renames
from memkeeper.history.store import FileChange, Record, Store, Stored
from memkeeper.memory.snapshot import is_retired


class Traces(NamedTuple):
    """What there is of one file's past."""

    blobs: set[str]  # its versions, and those of any file that a credential in it had spread to
    leaked: set[str]  # those credentials
    holders: list[str]  # the files in the folder that still hold one


def find_traces(store: Store, name: str, homes: dict[str, str]) -> Traces:
    """`homes` has the name that each retired file had, as far as the reports say."""
    records = list(store.newest_first())
    present = store.manifest() or {}
    own: list[Stored] = []
    for copy in (name, *_retired_copies(store, records, name, homes)):
        for step in past_of(store, copy):
            own += [version for file in step.files for version in file.versions]
        if copy in present:
            own.append(present[copy])
    leaked: set[str] = set()
    for text in map(store.text, own):
        leaked.update(text[start:end] for start, end, _ in credentials.find(text))

    def is_tainted(version: Stored) -> bool:
        return bool(leaked) and any(map(store.text(version).__contains__, leaked))

    every_version = {version.blob: version for version in present.values()}
    for record in records:
        every_version |= {version.blob: version for file in record.files for version in file.versions}
    blobs = {version.blob for version in own}
    blobs.update(blob for blob, version in every_version.items() if is_tainted(version))
    return Traces(blobs, leaked, [other for other, version in present.items() if is_tainted(version)])


def _retired_copies(store: Store, records: list[Record], name: str, homes: dict[str, str]) -> list[str]:
    """A retired plan-2.md may have been plan.md or plan-2.md, so its own name counts only when nothing else tells."""
    found = dict(homes)
    for record in reversed(records):
        arrivals = [file.name for file in record.files if is_retired(file.name) and not file.before]
        sources = renames(store, record) if arrivals else {}
        for retired in arrivals:
            if retired in sources and not is_retired(sources[retired].name):
                found[retired] = sources[retired].name
        for file in record.files:
            if is_retired(file.name) and not file.name.endswith("/REPORT.md"):
                found.setdefault(file.name, name_before_retiring(file.name))
    return [retired for retired, home in found.items() if home == name]


def name_before_retiring(retired: str) -> str:
    """Going by the path alone."""
    return re.sub(r"_retired[^/]*/", "", retired)


def erasable(store: Store, traces: Traces, changing: list[str]) -> set[str]:
    """A version that is in the folder now is not of the past, unless its file is about to change."""
    present = store.manifest() or {}
    return traces.blobs - {version.blob for name, version in present.items() if name not in changing}


def erase(store: Store, blobs: set[str]) -> None:
    def is_hit(file: FileChange) -> bool:
        return any(version.blob in blobs for version in file.versions)

    for record in store.newest_first():
        hit = [file.name for file in record.files if is_hit(file)]
        if hit:
            record.purged += hit
            record.files = [file for file in record.files if not is_hit(file)]
            store.save(record)
    store.drop_unused_blobs()
    shutil.rmtree(folder_state(store.folder, "cache"), ignore_errors=True)
