"""Keep a folder's history within its caps: age, number of changes, and size."""

import os
import shutil
import time

from memkeeper.core.text import DAY
from memkeeper.history.records import Record
from memkeeper.history.store import BLOBS, DAMAGED, Store

KEEP_DAYS = 180
KEEP_AT_LEAST = 50
KEEP_AT_MOST = 5000
MAX_PAST_BYTES = 100 * 1024 * 1024
_CHECK_EVERY_CHANGES = 50
_CHECK_AFTER_BYTES = 1024 * 1024


def expire_if_due(store: Store, latest: Record) -> None:
    """Checking reads every record, so most changes go without."""
    if latest.id % _CHECK_EVERY_CHANGES == 0 or store.bytes_added > _CHECK_AFTER_BYTES:
        expire(store)


def expire(store: Store) -> None:
    oldest_kept = time.time() - KEEP_DAYS * DAY
    kept: list[Record] = []
    for record in store.newest_first():
        is_too_old = record.time < oldest_kept and len(kept) >= KEEP_AT_LEAST
        if is_too_old or len(kept) >= KEEP_AT_MOST:
            store.forget(record.id)
        else:
            kept.append(record)
    drop_versions(store, kept)
    if os.path.isdir(store.path(DAMAGED)) and os.path.getmtime(store.path(DAMAGED)) < oldest_kept:
        shutil.rmtree(store.path(DAMAGED))


def drop_versions(store: Store, newest_first: list[Record]) -> None:
    """Delete the versions that none of these records names, and those that the cap on size has no room for."""
    in_use = _in_use(store)
    changes_since: dict[str, int] = {}
    for place, record in enumerate(newest_first):
        for file in record.files:
            for blob in file.blobs:
                changes_since.setdefault(blob, place)
    past = set(store.blobs()) - in_use
    unnamed = past - changes_since.keys()
    for blob in [*unnamed, *_beyond_the_cap(store, past - unnamed, changes_since)]:
        os.unlink(store.path(BLOBS, blob))


def _in_use(store: Store) -> set[str]:
    blobs = {blob for version in store.present().values() for blob in version.blobs}
    pending = store.pending()
    if pending:
        blobs.update(blob for file in pending.files for blob in file.blobs)
    return blobs


def _beyond_the_cap(store: Store, past: set[str], changes_since: dict[str, int]) -> list[str]:
    """Large and old versions go first, so that one big file which keeps changing pushes out no memory's past.

    Those of the latest change stay, so that it can always be undone.
    """
    sizes = {blob: os.path.getsize(store.path(BLOBS, blob)) for blob in past}
    excess = sum(sizes.values()) - MAX_PAST_BYTES
    dropped = []
    for blob in sorted(past, key=lambda blob: sizes[blob] * changes_since[blob], reverse=True):
        if excess > 0 and changes_since[blob]:
            dropped.append(blob)
            excess -= sizes[blob]
    return dropped
