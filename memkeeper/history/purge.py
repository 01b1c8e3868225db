"""Forget one file's past, as after a leaked secret. This is the only thing that cannot be undone."""

import re
import shutil

from memkeeper.history.store import FileChange, Record, Store, Stored
from memkeeper.memory.snapshot import is_retired
from memkeeper.state import folder_state
from memkeeper.text import credentials


def _is_copy_of(name: str, other: str) -> bool:
    return other == name or (is_retired(other) and re.sub(r"^_retired[^/]*/|-\d+(?=\.md$)", "", other) == name)


def purge(store: Store, name: str, dry_run: bool) -> tuple[int, list[str]]:
    """Drop the file's past versions, and those of any file that a credential in it had spread to.

    Returns how many, and the files that hold such a credential still.
    """
    records, manifest = list(store.newest_first()), store.manifest() or {}
    versions = [(f.name, side) for record in records for f in record.files for side in (f.before, f.after) if side]
    own = [stored for other, stored in (*versions, *manifest.items()) if _is_copy_of(name, other)]
    leaked = {text[start:end] for text in (_text(store, s) for s in own) for start, end, _ in credentials.find(text)}

    def is_tainted(stored: Stored) -> bool:
        return bool(leaked) and any(map(_text(store, stored).__contains__, leaked))

    doomed = {stored.blob for stored in (*own, *(stored for _, stored in versions if is_tainted(stored)))}
    doomed -= {stored.blob for stored in manifest.values()}
    holders = [other for other, stored in manifest.items() if is_tainted(stored)]
    if not dry_run:
        _erase(store, records, doomed)
    return len(doomed), holders


def _text(store: Store, stored: Stored) -> str:
    content = store.content(stored)
    return content.data.decode(errors="replace") if content else ""


def _erase(store: Store, records: list[Record], blobs: set[str]) -> None:
    for record in records:
        # By content, which also finds the file under an earlier name.
        if hit := [file for file in record.files if _blobs(file) & blobs]:
            record.purged += [file.name for file in hit]
            record.files = [file for file in record.files if file not in hit]
            store.save(record)
    store.drop_unused_blobs()
    shutil.rmtree(folder_state(store.folder, "cache"), ignore_errors=True)


def _blobs(file: FileChange) -> set[str]:
    return {side.blob for side in (file.before, file.after) if side}
