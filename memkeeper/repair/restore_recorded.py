"""Bring back files, versions and index lines from the history, and leave all other work as it is."""

from difflib import SequenceMatcher

from memkeeper.core.diffs import split_lines
from memkeeper.core.text import count
from memkeeper.history.losses import vanished
from memkeeper.history.store import FileChange, Record, Store, Stored
from memkeeper.memory.document import Document
from memkeeper.memory.listing import entry_span, links_by_name, list_memories
from memkeeper.memory.plan import Plan


def restore_change(plan: Plan, store: Store, record: Record) -> None:
    """The files that a change removed, and the lines that it took out of the indexes."""
    gone = set(vanished(record, store.manifest() or {}))
    for file in record.files:
        if file.name in gone and file.before and not plan.content(file.name):
            plan.put(file.name, store.content(file.before))
            plan.steps.append(f"Restored {file.name} from change {record.id}")
    for index in plan.snapshot.indexes:
        edit = record.file(index.name)
        if edit and index.name not in gone:
            _put_lines_back(plan, store, edit, only_for=None)
    _relist(plan, store, gone)


def restore_version(plan: Plan, store: Store, name: str, version: Stored, number: int) -> None:
    was_there = plan.content(name)
    plan.put(name, store.content(version))
    if not was_there:
        plan.steps.append(f"Restored {name} from change {number}")
        _relist(plan, store, {name})
    elif name in plan.changes:
        plan.steps.append(f"Restored {name} from change {number}, in place of its latest version")


def _relist(plan: Plan, store: Store, names: set[str]) -> None:
    """A memory's lines may have gone in another change than the file did, as when `maintain` tidied up after it."""
    for record in store.newest_first():
        unlisted = (names & plan.snapshot.documents.keys()) - plan.snapshot.listed
        if not unlisted:
            return
        for index in plan.snapshot.indexes:
            edit = record.file(index.name)
            if edit:
                _put_lines_back(plan, store, edit, only_for=unlisted)
    list_memories(plan, names)


def _put_lines_back(plan: Plan, store: Store, edit: FileChange, only_for: set[str] | None) -> None:
    """What an edit took out of an index: all of it, or the lines for these memories."""
    if not plan.can_edit(edit.name):
        return
    index = plan.snapshot.documents[edit.name]
    before = Document(edit.name, store.text(edit.before), 0)
    current = split_lines(index.text)
    not_lost = {line.strip() for line in (*current, *split_lines(store.text(edit.after)))} - {""}
    wanted = _wanted_lines(plan, before, not_lost, only_for)
    if not wanted:
        return
    old = split_lines(before.text)
    lines: list[str] = []
    for kind, start, end, own_start, own_end in SequenceMatcher(None, old, current, autojunk=False).get_opcodes():
        back = [old[place] for place in range(start, end) if kind != "equal" and place in wanted]
        if any(map(str.strip, back)):
            lines += back
        lines += current[own_start:own_end]
    added = len(lines) - len(current)
    if added:
        ended = [line if line.endswith("\n") else line + index.newline for line in lines[:-1]]
        plan.write(index.name, "".join([*ended, lines[-1]]))
        plan.steps.append(f"Put {count(added, 'line')} back in {index.name}")


def _wanted_lines(plan: Plan, before: Document, not_lost: set[str], only_for: set[str] | None) -> set[int]:
    """Counted from 0. An entry that was only reworded, or whose memory is still away, does not come back."""
    lines = split_lines(before.text)
    lost = {place for place, line in enumerate(lines) if line.strip() not in not_lost}
    unlisted = only_for or plan.snapshot.documents.keys() - plan.snapshot.listed
    for_unlisted: set[int] = set()
    for_others: set[int] = set()
    for link, name in links_by_name(before):
        first = before.line_number(link.start) - 1
        if first not in lost or not name.endswith(".md") or name.startswith("../"):
            continue
        _, end = entry_span(before, link)
        entry = range(first, before.line_number(end - 1))
        if name in unlisted:
            for_unlisted.update(entry)
        elif not link.wiki:
            for_others.update(entry)
    if only_for is not None:
        return for_unlisted
    return (lost - for_others) | for_unlisted
