"""Forget one file's past, as after a leaked secret. This is the only thing that cannot be undone."""

import re
import shutil

from memkeeper import credentials
from memkeeper.history.store import FileChange, Store, Stored
from memkeeper.memory.snapshot import is_retired
from memkeeper.state import folder_state


def _is_copy_of(name: str, other: str) -> bool:
    return other == name or (is_retired(other) and re.sub(r"^_retired[^/]*/|-\d+(?=\.md$)", "", other) == name)


def purge(store: Store, name: str, dry_run: bool) -> int:
    """Drop every version of the file, and of its retired copies, that is not in the folder now. Count them."""
    records = list(store.newest_first())
    files = [file for record in records for file in record.files]
    current = {stored.blob for stored in (store.manifest() or {}).values()}
    doomed = {blob for file in files if _is_copy_of(name, file.name) for blob in _blobs(file)} - current
    if dry_run:
        return len(doomed)
    for record in records:
        # By content, which also finds the file under an earlier name.
        if hit := [file for file in record.files if _blobs(file) & doomed]:
            record.purged += [file.name for file in hit]
            record.files = [file for file in record.files if file not in hit]
            store.save(record)
    store.drop_unused_blobs()
    shutil.rmtree(folder_state(store.folder, "cache"), ignore_errors=True)
    return len(doomed)


def holds_credential(store: Store, name: str, other: str, stored: Stored) -> bool:
    """Whether `other` is the file or a retired copy of it, and has a credential in it now."""
    content = store.content(stored) if _is_copy_of(name, other) else None
    return bool(content and any(credentials.find(content.data.decode(errors="replace"))))


def _blobs(file: FileChange) -> set[str]:
    return {side.blob for side in (file.before, file.after) if side}
