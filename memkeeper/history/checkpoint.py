"""Record whatever has changed in a folder since it was last seen."""

import math
import os
import time

from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError
from memkeeper.history import losses
from memkeeper.history.store import FileChange, Record, Store, Stored
from memkeeper.history.summaries import files_summary
from memkeeper.history.watch import SEEN, Signatures, last_seen, signatures
from memkeeper.memory.plan import read_content
from memkeeper.memory.snapshot import MAX_FILE_BYTES, MAX_FILES

_EXPIRE_EVERY = 50
_CLOCK_TICK_NS = 20_000_000

Versions = dict[str, Stored]


def record_outside_changes(store: Store, author: str = "", deadline: float = math.inf) -> list[str]:
    """The caller holds the history mutex. The first call only takes stock.

    Returns the files left for the next call, because the deadline on the monotonic clock had passed.
    """
    started_ns = time.time_ns()
    found = signatures(store.folder)
    if len(found) > MAX_FILES:
        raise MemkeeperError(f"{store.folder} holds more than {MAX_FILES:,} files, which is the limit.")
    manifest = store.manifest()
    known = manifest or {}
    current, skipped = _read_versions(store, found, known, deadline)
    # A file that was there from the start is no addition, however late it is first read: an undo would remove it.
    stock = set(found) if manifest is None else store.unread()
    changed = [file for file in _differences(known, current) if file.before or file.name not in stock]
    record = None
    if changed:
        summary = files_summary(changed)
        record = Record(id=store.next_id(), time=time.time(), author=author, summary=summary, ours=False, files=changed)
        store.save(record)
        losses.note(store, record, current)
    if current != manifest:
        store.save_manifest(current, unread=(stock & found.keys()) - current.keys())
    _save_signatures(store, found, set(skipped), started_ns)
    if record and record.id % _EXPIRE_EVERY == 0:
        store.expire()
    return skipped


def _read_versions(store: Store, found: Signatures, known: Versions, deadline: float) -> tuple[Versions, list[str]]:
    """What cannot be read, or has grown too large, stays as last known: it has not vanished."""
    closed_folders = tuple(name for name, signature in found.items() if not signature)
    current = {name: stored for name, stored in known.items() if name in found or name.startswith(closed_folders)}
    due = _due_for_reading(store, found, known)
    for place, name in enumerate(due):
        if time.monotonic() > deadline:
            return current, due[place:]
        try:
            content = read_content(os.path.join(store.folder, name))
        except (OSError, MemkeeperError):
            continue
        stored = store.keep(content, durable=False)
        if stored:
            current[name] = stored
    return current, []


def _due_for_reading(store: Store, found: Signatures, known: Versions) -> list[str]:
    seen = last_seen(store.folder) or {}
    due = []
    for name, signature in found.items():
        if not signature:
            continue
        size = signature[0]
        if size <= MAX_FILE_BYTES and (name not in known or seen.get(name) != signature):
            due.append(name)
    return due


def _differences(known: Versions, current: Versions) -> list[FileChange]:
    """A new mtime alone is no change."""
    differences = []
    for name in sorted(known.keys() | current.keys()):
        before = known.get(name)
        after = current.get(name)
        is_same = before and after and before.blob == after.blob and before.mode == after.mode
        if not is_same:
            differences.append(FileChange(name=name, before=before, after=after))
    return differences


def _save_signatures(store: Store, found: Signatures, skipped: set[str], started_ns: int) -> None:
    """A file saved with no signature is read again next time."""
    saved: Signatures = {}
    for name, signature in found.items():
        # A file written in this tick of the clock could change again and keep its signature.
        is_fresh = bool(signature) and signature[1] >= started_ns - _CLOCK_TICK_NS
        saved[name] = [] if is_fresh or name in skipped else signature
    state.write_record(store.path(SEEN), {"files": saved})
