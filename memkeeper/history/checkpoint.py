"""Record whatever has changed in a folder since it was last seen."""

import math
import os
import time

from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError
from memkeeper.history import losses, retention
from memkeeper.history.locations import changed_links, is_same_link, target_of
from memkeeper.history.records import FileChange, Manifest, Record, Stored, Versions
from memkeeper.history.store import Store, after_change
from memkeeper.history.summaries import files_summary
from memkeeper.history.watch import SEEN, Signatures, signatures
from memkeeper.memory.plan import read_content
from memkeeper.memory.snapshot import MAX_FILE_BYTES, MAX_FILES, is_live

_CLOCK_TICK_NS = 20_000_000


def record_outside_changes(store: Store, author: str = "", deadline: float = math.inf) -> list[str]:
    """The caller holds the history mutex. The first call only takes stock.

    Returns the files left for the next call, because the deadline on the monotonic clock had passed.
    """
    started_ns = time.time_ns()
    found = signatures(store.folder)
    if len(found) > MAX_FILES:
        raise MemkeeperError(f"{store.folder} holds more than {MAX_FILES:,} files, which is the limit.")
    manifest = store.manifest()
    known, stock = manifest or Manifest(_replayed(store), unread=set(found))
    seen = (store.read(SEEN, lambda fields: dict(fields["files"])) if manifest else None) or {}
    current, skipped = _read_versions(store, found, known, seen, deadline)
    changed = _changes(known, current, stock)
    record = None
    if changed:
        record = Record(store.next_id(), time.time(), author, files_summary(changed), ours=False, files=changed)
        store.save(record)
        losses.note(store, record, current)
    if not manifest or current != known:
        store.save_manifest(Manifest(current, unread=(stock & found.keys()) - current.keys()))
    _save_signatures(store, found, set(skipped), started_ns)
    if record:
        retention.expire_if_due(store, record)
    return skipped


def _replayed(store: Store) -> Versions:
    """What the records say that the folder holds. That is nothing, unless the manifest was lost."""
    files: Versions = {}
    for record in map(store.record, store.ids()):
        if not record.adopted:
            files = after_change(files, record)
    return files


def _read_versions(
    store: Store, found: Signatures, known: Versions, seen: Signatures, deadline: float
) -> tuple[Versions, list[str]]:
    """What cannot be read, or has grown too large, stays as last known: it has not vanished."""
    closed_folders = tuple(name for name, signature in found.items() if not signature)
    current = {name: stored for name, stored in known.items() if name in found or name.startswith(closed_folders)}
    due = _due_for_reading(found, known, seen)
    for place, name in enumerate(due):
        if time.monotonic() > deadline:
            return current, due[place:]
        try:
            stored = _keep_version(store, name)
        except (OSError, MemkeeperError):
            continue
        if stored:
            current[name] = stored
    return current, []


def _due_for_reading(found: Signatures, known: Versions, seen: Signatures) -> list[str]:
    due = []
    for name, signature in found.items():
        if not signature:
            continue
        size = signature[0]
        if size <= MAX_FILE_BYTES and (name not in known or seen.get(name) != signature):
            due.append(name)
    return due


def _keep_version(store: Store, name: str) -> Stored | None:
    stored = store.keep(read_content(os.path.join(store.folder, name)), durable=False)
    if not (stored and stored.is_link and is_live(name)):
        return stored
    target = target_of(store.folder, name)
    is_outside = os.path.isabs(target)  # a file inside is recorded under its own name
    if is_outside and os.path.isfile(target) and os.path.getsize(target) <= MAX_FILE_BYTES:
        return stored._replace(behind=store.keep(read_content(target), durable=False))
    return stored


def _changes(known: Versions, current: Versions, stock: set[str]) -> list[FileChange]:
    """A file that was there from the start, or in a folder that has just been linked, is no addition.

    If it were, an undo would remove it.
    """
    files = [FileChange(name, known.get(name), current.get(name)) for name in known.keys() | current.keys()]
    differences = sorted(filter(_differs, files))
    links = changed_links(differences)
    return [file for file in differences if file.before or not (file.name in stock or file.name.startswith(links))]


def _differs(file: FileChange) -> bool:
    """A new mtime is no change, and neither is the first sight of the text behind a link."""
    _, before, after = file
    if not (before and after):
        return True
    if is_same_link(before, after) and not before.behind:
        return False
    return before.blobs != after.blobs or before.mode != after.mode


def _save_signatures(store: Store, found: Signatures, skipped: set[str], started_ns: int) -> None:
    """A file saved with no signature is read again next time."""
    saved: Signatures = {}
    for name, signature in found.items():
        # A file written in this tick of the clock could change again and keep its signature.
        is_fresh = bool(signature) and signature[1] >= started_ns - _CLOCK_TICK_NS
        saved[name] = [] if is_fresh or name in skipped else signature
    state.write_record(store.path(SEEN), {"files": saved})
