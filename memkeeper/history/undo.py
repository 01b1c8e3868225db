"""Reverse a recorded change. An undo is one more change, so it can be undone too."""

from difflib import SequenceMatcher

from memkeeper.errors import Refused
from memkeeper.history.store import Record, Store
from memkeeper.memory.plan import Content, Plan, same_bytes
from memkeeper.memory.snapshot import is_retired


def undone(records: list[Record]) -> set[int]:
    """Which of these, given newest first, stand reversed."""
    found: set[int] = set()
    for record in records:
        if record.undoes and record.id not in found:
            found.add(record.undoes)
    return found


def plan_undo(plan: Plan, store: Store, number: int | None) -> Record:
    records = list(store.newest_first())
    reversed_already = undone(records)
    standing = (record for record in records if not record.undoes and record.id not in reversed_already)
    record = store.record(number) if number is not None else next(standing, None)
    if not record:
        raise Refused("There is nothing to undo.")
    if record.id in reversed_already:
        raise Refused(f"Change {record.id} has been undone already.")
    for name, (before, after) in store.changes(record).items():
        current = plan.content(name)
        if same_bytes(current, after):
            later_mode = before and after and current and current.mode != after.mode
            plan.put(name, before._replace(mode=current.mode) if before and current and later_mode else before)
        elif not same_bytes(current, before):
            plan.put(name, _keeping_later_work(record, name, before, after, current))
    plan.undoes = record.id
    plan.steps.append(f"Undid change {record.id}: {record.summary}")
    plan.steps += [f"Left {name} as it is: its past was purged" for name in record.purged]
    return record


def _keeping_later_work(
    record: Record, name: str, before: Content | None, after: Content | None, current: Content | None
) -> Content:
    if after and current and is_retired(name) and name.endswith("/REPORT.md"):
        # Every command of the day adds to it, so take out this change's lines and leave the headings.
        added = set(after.data.split(b"\n")) - set(before.data.split(b"\n") if before else ())
        kept = (line for line in current.data.split(b"\n") if line not in added or line[:1] in (b"#", b"", b"\r"))
        return current._replace(data=b"\n".join(kept))
    if before and after and current and not (before.is_link or after.is_link or current.is_link):
        merged = _merged(*(side.data.split(b"\n") for side in (after, before, current)))
        if merged is not None:
            return current._replace(data=b"\n".join(merged))
    raise Refused(
        f"Undoing change {record.id} would overwrite later work in {name}, so nothing was changed.",
        f"Undo the later changes first, or see `memkeeper diff {record.id}` and edit by hand.",
    )


def _merged(base: list[bytes], ours: list[bytes], theirs: list[bytes]) -> list[bytes] | None:
    """Both sides' edits to `base`, or None where they overlap."""
    edits = [
        (start, end, side[new_start:new_end])
        for side in (ours, theirs)
        for kind, start, end, new_start, new_end in SequenceMatcher(None, base, side).get_opcodes()
        if kind != "equal"
    ]
    merged: list[bytes] = []
    position, previous = 0, None
    for edit in sorted(edits, key=lambda edit: edit[:2]):
        if edit != previous:
            if edit[0] < position:
                return None
            merged += base[position : edit[0]] + edit[2]
            position, previous = edit[1], edit
    return merged + base[position:]
