"""Bring another folder's history into this one's, as when the project has moved."""

import os

from memkeeper.core import state
from memkeeper.history import retention
from memkeeper.history.records import FileChange, Record
from memkeeper.history.store import Store


def not_yet_here(store: Store, source: str, records: list[Record]) -> list[Record]:
    """Those of the source's changes that this history lacks, each marked with where it was first made."""
    here = {_origin(store.folder, record) for record in store.newest_first()}
    marked = (record._replace(adopted=_origin(source, record)) for record in records)
    return [record for record in marked if record.adopted not in here and _in_folder(record)]


def _origin(folder: str, record: Record) -> str:
    return record.adopted or f"{state.path_key(os.path.realpath(folder))}:{record.id}"


def _in_folder(record: Record) -> list[FileChange]:
    """What a change did outside that folder is nothing to undo from here."""
    return [file for file in record.files if not os.path.isabs(file.name)]


def bring(store: Store, theirs: Store, records: list[Record], renames: dict[str, str]) -> None:
    """Add the changes under new numbers. `renames` has the name here of each file that had to take another."""
    first = store.next_id()
    numbers = {record.id: first + place for place, record in enumerate(records)}
    for record in records:
        files = [file._replace(name=renames.get(file.name, file.name)) for file in _in_folder(record)]
        for version in [version for file in files for version in file.versions]:
            for part in (version._replace(behind=None), version.behind):
                if part and theirs.has(part):
                    store.keep(theirs.content(part))
        undoes = numbers.get(record.undoes) if record.undoes else None
        store.save(record._replace(id=numbers[record.id], undoes=undoes, files=files))
    retention.expire(store)
