"""Bring back files, versions and index lines from the history, and leave all other work as it is."""

import os
from difflib import SequenceMatcher

from memkeeper.core.diffs import split_lines
from memkeeper.core.text import count
from memkeeper.history.locations import entry_of, own_changes, target_of
from memkeeper.history.past import vanished
from memkeeper.history.records import FileChange, Record, Stored
from memkeeper.history.store import Store
from memkeeper.memory.document import Document
from memkeeper.memory.listing import entry_span, links_by_name, list_memories
from memkeeper.memory.plan import Plan, same_bytes


def restore_change(plan: Plan, store: Store, record: Record) -> None:
    """The files that a change removed, and the lines that it took out of the indexes."""
    gone = set(vanished(record, store.present()))
    for name, before, _ in own_changes(record):
        if name not in gone or not before or plan.content(name):
            continue
        if store.has(before):
            _put_version(plan, store, name, before)
            plan.steps.append(f"Restored {name} from change {record.id}")
        else:
            plan.steps.append(f"Could not restore {name}: that version is damaged or no longer kept")
    for index in plan.snapshot.indexes:
        edit = record.file(index.name)
        if edit and index.name not in gone:
            _put_lines_back(plan, store, edit, only_for=None)
    _relist(plan, store, gone)


def restore_version(plan: Plan, store: Store, name: str, version: Stored, number: int) -> None:
    was_there = plan.content(name)
    written = _put_version(plan, store, name, version)
    if not was_there:
        plan.steps.append(f"Restored {name} from change {number}")
        _relist(plan, store, {name})
    elif written in plan.changes:
        plan.steps.append(f"Restored {name} from change {number}, in place of its latest version")


def _put_version(plan: Plan, store: Store, name: str, version: Stored) -> str:
    """Returns the file that it goes to.

    A memory that is a link keeps its link, and gets the text behind it. Once the link is gone, the file that it led
    to is no longer ours to change: the link comes back if that file still has the text, and a plain file if not.
    """
    entry = entry_of(plan.folder, name)
    current = plan.content(entry)
    content = store.content(version.behind or version)
    if version.behind and current and same_bytes(current, store.content(version)):
        entry = target_of(plan.folder, entry)
    elif version.behind and _still_leads_to_its_text(plan, store, entry, version):
        content = store.content(version)
    plan.put(entry, content)
    return entry


def _still_leads_to_its_text(plan: Plan, store: Store, name: str, version: Stored) -> bool:
    link = store.content(version)
    if not link:
        return False
    target = target_of(plan.folder, os.path.join(os.path.dirname(name), os.fsdecode(link.data)))
    return same_bytes(plan.content(target), store.content(version.behind))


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
