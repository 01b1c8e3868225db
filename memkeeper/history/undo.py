"""Reverse a recorded change. An undo is one more change, so it can be undone too."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from memkeeper.core.errors import Refused
from memkeeper.core.text import count
from memkeeper.history.cuts import names_listed
from memkeeper.history.locations import entry_of, planned_changes
from memkeeper.history.records import Record
from memkeeper.history.store import Store
from memkeeper.memory.plan import Change, Content, Plan, same_bytes
from memkeeper.memory.snapshot import is_live, is_retired


def undone(newest_first: Iterable[Record]) -> set[int]:
    """Which of these changes stand reversed."""
    found: set[int] = set()
    for record in newest_first:
        if record.undoes and record.id not in found:
            found.add(record.undoes)
    return found


def change_to_undo(store: Store, number: int) -> Record:
    if number in undone(store.newest_first()):
        raise Refused(f"Change {number} has been undone already.")
    record = store.record(number)
    if not (record.files or record.purged or record.undoes):
        raise Refused(f"The record of change {number} was damaged, so it cannot be undone.")
    return record


def latest_changes(store: Store) -> list[Record]:
    """What a bare `undo` reverses, the latest first.

    That is the latest change that still stands. But a memory and its index line are written in separate tool
    calls, and one without the other is of no use, so the changes just before it that belong with it go too.
    """
    records = list(store.newest_first())
    reversed_already = undone(records)
    standing = [record for record in records if _is_own_work(record) and record.id not in reversed_already]
    if not standing:
        raise Refused("There is nothing to undo.")
    latest, *earlier = standing
    together = [latest]
    unpaired = _unpaired_names(store, latest)
    for record in earlier:
        names = _unpaired_names(store, record) if record.author == latest.author else set()
        if not names & unpaired:
            break
        together.append(record)
        unpaired ^= names
    return together


def _is_own_work(record: Record) -> bool:
    """And not an undo, a change from an adopted history, or the stand-in for a damaged record."""
    return bool(record.files or record.purged) and not record.undoes and not record.adopted


def _unpaired_names(store: Store, record: Record) -> set[tuple[str, bool]]:
    """Memories that came or went without their index line, or the reverse. Each is paired with whether it came."""
    if record.ours:
        return set()
    files = set()
    lines = set()
    for name, before, after in record.files:
        listed_before = names_listed(store, name, before)
        listed_after = names_listed(store, name, after)
        lines |= {(listed, listed in listed_after) for listed in listed_before ^ listed_after}
        if not (before and after):
            files.add((name, bool(after)))
    return files ^ lines


def plan_undo(plan: Plan, store: Store, record: Record) -> None:
    for file in record.files:
        if file.after and not store.has(file.after):  # the file itself may still be that version
            store.keep(plan.content(entry_of(store.folder, file.name)))
    for name, change in planned_changes(store, record).items():
        current = plan.content(name)
        if same_bytes(current, change.after):
            plan.put(name, _keeping_later_mode(change, current))
        elif not same_bytes(current, change.before):
            plan.put(name, _keeping_later_work(record, name, change, current))
    plan.undoes = record.id
    plan.steps.append(f"Undid change {record.id}: {record.summary}")
    plan.steps += [f"Left {name} as it is: its past was purged" for name in record.purged]


def removed_by(plan: Plan) -> list[str]:
    """The memory that a plan takes out of the folder: whole files, and lines of others."""
    arriving = {after.data for before, after in plan.changes.values() if after and not before}
    files = []
    lines = []
    for name, (before, after) in plan.changes.items():
        if not before or not is_live(name):
            continue
        if after:
            lost = set(before.data.splitlines()) - set(after.data.splitlines()) - {b""}
            if lost:
                lines.append(f"{count(len(lost), 'line')} of {name}")
        elif before.data not in arriving:
            files.append(name)
    return [*files, *lines]


def _keeping_later_mode(change: Change, current: Content | None) -> Content | None:
    if change.before and change.after and current and current.mode != change.after.mode:
        return change.before._replace(mode=current.mode)
    return change.before


def _keeping_later_work(record: Record, name: str, change: Change, current: Content | None) -> Content:
    before, after = change
    if after and current and is_retired(name) and name.endswith("/REPORT.md"):
        added = set(_lines(after)) - set(_lines(before))
        return _without_report_lines(current, added)
    if before and after and current and not (before.is_link or after.is_link or current.is_link):
        merged = _merged(_lines(after), _lines(before), _lines(current))
        if merged is not None:
            return current._replace(data=b"\n".join(merged))
    raise Refused(
        f"Undoing change {record.id} would overwrite later work in {name}, so nothing was changed.",
        f"Undo the later changes first, or see `memkeeper diff {record.id}` and edit by hand.",
    )


def _lines(content: Content | None) -> list[bytes]:
    if not content:
        return []
    return content.data.split(b"\n")


def _without_report_lines(report: Content, added: set[bytes]) -> Content:
    """Every command of the day adds to the report, so its headings and blank lines stay."""
    kept = [line for line in _lines(report) if line not in added or line.startswith(b"#") or not line.strip()]
    return report._replace(data=b"\n".join(kept))


class _Edit(NamedTuple):
    start: int
    end: int
    lines: list[bytes]


def _edits(base: list[bytes], edited: list[bytes]) -> list[_Edit]:
    opcodes = SequenceMatcher(None, base, edited).get_opcodes()
    return [_Edit(start, end, edited[first:last]) for kind, start, end, first, last in opcodes if kind != "equal"]


def _merged(base: list[bytes], ours: list[bytes], theirs: list[bytes]) -> list[bytes] | None:
    """Both sides' edits to `base`, or None where they overlap."""
    edits = sorted([*_edits(base, ours), *_edits(base, theirs)], key=lambda edit: (edit.start, edit.end))
    merged: list[bytes] = []
    position = 0
    previous = None
    for edit in edits:
        if edit == previous:
            continue
        if edit.start < position:
            return None
        merged += base[position : edit.start] + edit.lines
        position = edit.end
        previous = edit
    return merged + base[position:]
