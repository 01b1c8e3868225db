"""Record whatever has changed in a folder since it was last seen."""

import os
import time

from memkeeper import state
from memkeeper.errors import MemkeeperError
from memkeeper.history import losses
from memkeeper.history.store import FileChange, Record, Store, Stored
from memkeeper.history.watch import SEEN, Signatures, last_seen, signatures
from memkeeper.memory.plan import read_content
from memkeeper.memory.snapshot import MAX_FILE_BYTES, MAX_FILES
from memkeeper.text import some

_EXPIRE_EVERY = 50
_CLOCK_TICK_NS = 20_000_000


def record_outside_changes(store: Store, author: str = "") -> None:
    """The caller holds the history mutex. The first call only takes stock."""
    started, found, known = time.time_ns(), signatures(store.folder), store.manifest()
    if len(found) > MAX_FILES:
        raise MemkeeperError(f"{store.folder} holds more than {MAX_FILES:,} files, which is the limit.")
    current = _current(store, found, known or {})
    changed = [
        FileChange(name=name, before=(known or {}).get(name), after=current.get(name))
        for name in sorted({*current, *(known or {})})
        if known is not None and _essence(known.get(name)) != _essence(current.get(name))
    ]
    if changed:
        summary = _summary(changed)
        record = Record(id=store.next_id(), time=time.time(), author=author, summary=summary, ours=False, files=changed)
        store.save(record)
        losses.note(store, record)
    if current != known:
        store.save_manifest(current)
    # A file written in this tick of the clock could change again and keep its signature.
    settled = {name: sign for name, sign in found.items() if not sign or sign[1] < started - _CLOCK_TICK_NS}
    state.write_record(store.path(SEEN), {"files": {**dict.fromkeys(found, ()), **settled}})
    if changed and record.id % _EXPIRE_EVERY == 0:
        store.expire()


def _essence(stored: Stored | None) -> tuple[str, int] | None:
    return (stored.blob, stored.mode) if stored else None


def _current(store: Store, found: Signatures, known: dict[str, Stored]) -> dict[str, Stored]:
    """What cannot be read, or has grown too large, stays as last known: it has not vanished."""
    seen = last_seen(store.folder) or {}
    closed = tuple(name for name, signature in found.items() if not signature)
    current = {name: stored for name, stored in known.items() if name in found or name.startswith(closed)}
    for name, signature in found.items():
        if signature and signature[0] <= MAX_FILE_BYTES and (name not in known or seen.get(name) != signature):
            try:
                content = read_content(os.path.join(store.folder, name))
            except (OSError, MemkeeperError):
                continue
            if stored := store.keep(content, durable=False):
                current[name] = stored
    return current


def _summary(changed: list[FileChange]) -> str:
    groups = {
        "added": [file.name for file in changed if not file.before],
        "edited": [file.name for file in changed if file.before and file.after],
        "removed": [file.name for file in changed if not file.after],
    }
    return "; ".join(f"{verb} {some(names, 2)}" for verb, names in groups.items() if names)
