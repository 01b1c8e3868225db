"""Bring back from the history what vanished, and leave all later work as it is."""

from difflib import SequenceMatcher

from memkeeper.history.losses import vanished
from memkeeper.history.store import Record, Store
from memkeeper.memory.document import Document
from memkeeper.memory.listing import list_memories
from memkeeper.memory.names import fold
from memkeeper.memory.plan import Change, Plan
from memkeeper.text import count
from memkeeper.text.diffs import split_lines


def recall_change(plan: Plan, store: Store, record: Record) -> None:
    """The files that a change removed, and the lines that it took out of the indexes."""
    _recall(plan, store, record, vanished(record, store.manifest() or {}), every_line=True)


def recall_file(plan: Plan, store: Store, written: str) -> bool:
    for record in store.newest_first():
        for name in vanished(record, store.manifest() or {}) if not record.ours else ():
            if fold(written) in (fold(name), fold(name.rpartition("/")[2])):
                _recall(plan, store, record, [name], every_line=False)
                return True
    return False


def _recall(plan: Plan, store: Store, record: Record, names: list[str], every_line: bool) -> None:
    changes = store.changes(record)
    for name in names:
        if not plan.content(name):
            plan.put(name, changes[name].before)
            plan.steps.append(f"Restored {name} from change {record.id}")
    for index in plan.snapshot.indexes:
        if index.name in changes and index.name not in names and plan.can_edit(index.name):
            _put_lines_back(plan, index, changes[index.name], None if every_line else set(names))
    list_memories(plan, set(names))


def _put_lines_back(plan: Plan, index: Document, change: Change, only_for: set[str] | None) -> None:
    before, after = (split_lines(side.data.decode(errors="replace")) if side else [] for side in change)
    current, snapshot = split_lines(index.text), plan.snapshot
    present = {line.strip() for line in (*after, *current)} - {""}

    def is_wanted(line: str) -> bool:
        alone = Document(index.name, line, 0)
        targets = {target for link in alone.scan.links if not link.wiki and (target := alone.target(link))}
        if line.strip() in present or (only_for is not None and not targets & only_for):
            return False
        # An entry that was only reworded, or whose memory is still away, does not come back.
        local = {target for target in targets if target.endswith(".md") and not target.startswith("../")}
        return not local or bool(local & snapshot.documents.keys() - snapshot.listed)

    lines, added = [], 0
    for kind, start, end, own_start, own_end in SequenceMatcher(None, before, current, autojunk=False).get_opcodes():
        back = [line for line in before[start:end] if is_wanted(line)] if kind != "equal" else []
        back = back if any(map(str.strip, back)) else []
        lines += [*back, *current[own_start:own_end]]
        added += len(back)
    if added:
        ended = [line if line.endswith("\n") else line + index.newline for line in lines[:-1]]
        plan.write(index.name, "".join([*ended, lines[-1]]))
        plan.steps.append(f"Put {count(added, 'line')} back in {index.name}")
