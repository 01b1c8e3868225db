"""Notice memories that vanish without being retired, and say so once."""

import os
import re

from memkeeper import state
from memkeeper.history.store import Record, Store, Stored
from memkeeper.history.watch import LOSSES
from memkeeper.memory.snapshot import INDEX, is_live, is_retired
from memkeeper.state.launcher import command
from memkeeper.text import count, some

_FEW_LINES = 3


def note(store: Store, record: Record) -> None:
    if any(_loss(store, record, {file.name: file.after for file in record.files if file.after})):
        earlier = state.read_record(store.path(LOSSES)).get("changes", [])
        state.write_record(store.path(LOSSES), {"changes": [*earlier, record.id]})


def vanished(record: Record, present: dict[str, Stored]) -> list[str]:
    """Files that the change removed, unless they are back, or were only renamed or retired by hand."""
    blobs = {stored.blob for stored in present.values()}
    retired = {name.rpartition("/")[2] for name in present if is_retired(name)} & {
        file.name.rpartition("/")[2] for file in record.files if not file.before
    }
    gone = [(file.name, file.before) for file in record.files if file.before and not file.after]
    return [n for n, was in gone if n not in present and was.blob not in blobs and n.rpartition("/")[2] not in retired]


def _loss(store: Store, record: Record, present: dict[str, Stored]) -> tuple[list[str], int]:
    """The memories that are gone, and how many lines MEMORY.md lost if that is most of it."""
    memories = [name for name in vanished(record, present) if is_live(name) and name != INDEX]
    old = next((_lines(store, [file.before]) for file in record.files if file.name == INDEX), set())
    # Lines that moved to a second index are not lost.
    lost = len(old - _lines(store, [present.get(file.name) for file in record.files])) if old else 0
    return memories, lost if lost > max(_FEW_LINES, len(old) / 2) else 0


def _lines(store: Store, versions: list[Stored | None]) -> set[bytes]:
    """An entry goes by its link, so that rewording it is no loss."""
    lines = (line.strip() for stored in versions if (c := store.content(stored)) for line in c.data.split(b"\n"))
    return {link[1] if (link := re.search(rb"\]\(([^()]+)\)", line)) else line for line in lines if line}


def take_notice(store: Store) -> str:
    """What to tell a starting session, if anything. The caller holds the history mutex."""
    noted, present = state.read_record(store.path(LOSSES)).get("changes", []), store.manifest() or {}
    found = {n: loss for n in noted if n in store.ids() and any(loss := _loss(store, store.record(n), present))}
    if os.path.exists(store.path(LOSSES)):
        os.unlink(store.path(LOSSES))
    if not found:
        return ""
    names = list(dict.fromkeys(name for memories, _ in found.values() for name in memories))
    lines = max(lost for _, lost in found.values())
    parts = [
        names and f"{count(len(names), 'memory', 'memories')} vanished without being retired: {some(names, 30)}.",
        lines and f"MEMORY.md lost most of its lines ({lines:,}).",
    ]
    options = [word for number in found for word in ("--change", str(number))]
    told = " ".join(part for part in parts if isinstance(part, str) and part)
    return f"{told} To bring them back: {command('restore', *options)}"
