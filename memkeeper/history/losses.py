"""Notice memory that is lost without being retired, and say so once."""

import re
from itertools import islice, takewhile
from typing import NamedTuple

from memkeeper.core import state
from memkeeper.core.launcher import command
from memkeeper.core.text import DAY, count, one_line, some
from memkeeper.history.past import removals, renames
from memkeeper.history.store import FileChange, Record, Store, Stored
from memkeeper.history.watch import LOSSES
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.listing import links_by_name
from memkeeper.memory.snapshot import INDEX, is_live, is_retired

_FEW = 3  # memories or index lines: as many as someone drops on purpose in one go
_GUTTED_SHARE = 0.25  # a memory is gutted when less than this is left of it,
_GUTTED_LINES = 8  # and it lost this many lines
_GUTTED_CHARACTERS = 300  # or this many characters
_GUTTED_NAMED = 5
_STEPS = 20  # changes, within a day, over which cuts add up

Versions = dict[str, Stored]


class _Loss(NamedTuple):
    vanished: list[str]
    gutted: list[str]
    index_lines: int  # how many lines MEMORY.md lost, if that is most of it


def note(store: Store, record: Record, present: Versions) -> None:
    changes = _first_cuts(store, record, present)
    if any(_loss(store, record, present)):
        changes.append(record.id)
    if changes:
        state.write_record(store.path(LOSSES), {"changes": sorted({*_noted(store), *changes})})


def _first_cuts(store: Store, record: Record, present: Versions) -> list[int]:
    """Earlier changes that began what this one completes: a memory can be gutted a part at a time."""
    cut_now = {file.name: file for file in record.files if _is_cut(store, file)}
    if not cut_now:
        return []
    found = []
    for earlier in islice(store.newest_first(), 1, _STEPS):
        if earlier.time < record.time - DAY:
            break
        for file in earlier.files:
            if earlier.ours or file.name not in cut_now:
                continue
            size_until_now = len(_body(store.text(cut_now[file.name].before)))
            was_gutted_already = size_until_now < len(_body(store.text(file.before))) * _GUTTED_SHARE
            if not was_gutted_already and file.name in _loss(store, earlier, present).gutted:
                found.append(earlier.id)
    return found


def _is_cut(store: Store, file: FileChange) -> bool:
    if not (file.before and file.after and _is_memory(file.name)):
        return False
    return len(_body(store.text(file.after))) < len(_body(store.text(file.before)))


def _noted(store: Store) -> list[int]:
    return list(state.read_record(store.path(LOSSES)).get("changes", []))


def deleted_memories(store: Store) -> set[str]:
    """The memories that the history saw being deleted, and that `restore` can bring back."""
    return {name for name in removals(store) if is_live(name)}


def vanished(record: Record, present: Versions) -> list[str]:
    """Files that the change removed, unless they are back, or were only renamed or retired by hand."""
    present_blobs = {stored.blob for stored in present.values()}
    added = {_base_name(file.name) for file in record.files if not file.before}
    retired_by_hand = {_base_name(name) for name in present if is_retired(name)} & added
    names = []
    for file in record.files:
        if file.after or not file.before or file.name in present:
            continue
        if file.before.blob not in present_blobs and _base_name(file.name) not in retired_by_hand:
            names.append(file.name)
    return names


def _base_name(name: str) -> str:
    return name.rpartition("/")[2]


def _is_memory(name: str) -> bool:
    return is_live(name) and name != INDEX


def _loss(store: Store, record: Record, present: Versions) -> _Loss:
    gone = [name for name in vanished(record, present) if _is_memory(name)]
    if gone:
        renamed = {source.name for source in renames(store, record).values()}
        gone = [name for name in gone if name not in renamed]
    if gone and _are_few(gone, present):
        forgotten = _unlisted_by_hand(store, record)
        gone = [name for name in gone if name not in forgotten]
    surviving = _surviving_lines(store, record, present)
    gutted = [file.name for file in record.files if _is_gutted(store, file, present, surviving)]
    return _Loss(gone, gutted, _index_lines_lost(store, record, surviving))


def _surviving_lines(store: Store, record: Record, present: Versions) -> set[str]:
    """Lines that moved to another file, in the same change or since, are not lost."""
    since = takewhile(lambda other: other.id >= record.id, store.newest_first())
    names = {file.name for other in (record, *since) for file in other.files}
    surviving: set[str] = set()
    for name in names:
        surviving |= _lines(store.text(present.get(name)))
    return surviving


def _are_few(gone: list[str], present: Versions) -> bool:
    left = sum(map(_is_memory, present))
    return len(gone) == 1 or len(gone) <= min(_FEW, left)


def _unlisted_by_hand(store: Store, record: Record) -> set[str]:
    """Names whose index lines were taken out with the change, just before it or since, and not by a repair.

    Whoever removes both a file and its line means to forget that memory.
    """
    names: set[str] = set()
    for other in store.newest_first():
        if other.id < record.id - 1:
            break
        if other.ours:
            continue
        for file in other.files:
            if file.before and file.after and is_live(file.name):
                names |= _names_dropped(store, file)
    return names


def _names_dropped(store: Store, file: FileChange) -> set[str]:
    before = Document(file.name, store.text(file.before), 0)
    if not before.scan.is_index:
        return set()
    after = Document(file.name, store.text(file.after), 0)
    return {name for _, name in links_by_name(before)} - {name for _, name in links_by_name(after)}


def _is_gutted(store: Store, file: FileChange, present: Versions, surviving: set[str]) -> bool:
    if file.name not in present or not _is_cut(store, file):
        return False
    before = _body(store.text(file.before))
    left = len(_body(store.text(present[file.name])))  # it may have been cut further since, or have grown back
    if left >= len(before) * _GUTTED_SHARE:
        return False
    lines = _lines(before)
    lost = lines - surviving
    lost_characters = sum(map(len, lost))
    if lost_characters * 2 <= sum(map(len, lines)):
        return False
    return left == 0 or len(lost) >= _GUTTED_LINES or lost_characters >= _GUTTED_CHARACTERS


def _body(text: str) -> str:
    return text[body_start(text) :].strip()


def _index_lines_lost(store: Store, record: Record, surviving: set[str]) -> int:
    index = record.file(INDEX)
    if not index:
        return 0
    lines = _lines(store.text(index.before))
    lost = len(lines - surviving)
    if lost <= max(_FEW, len(lines) / 2):
        return 0
    return lost


def _lines(text: str) -> set[str]:
    """An entry goes by its link, so that rewording it is no loss."""
    lines = set()
    for line in text.split("\n"):
        link = re.search(r"\]\(([^()]+)\)", line)
        lines.add(link[1] if link else line.strip())
    return lines - {""}


def take_notices(store: Store) -> list[str]:
    """What to tell a starting session of the losses that still stand. The caller holds the history mutex."""
    present = store.manifest() or {}
    kept = set(store.ids())
    losses = {number: _loss(store, store.record(number), present) for number in _noted(store) if number in kept}
    state.remove(store.path(LOSSES))
    return [*_vanished_notice(losses), *_gutted_notices(losses)]


def _vanished_notice(losses: dict[int, _Loss]) -> list[str]:
    names: dict[str, None] = {}
    index_lines = 0
    options = []
    for number, loss in losses.items():
        if loss.vanished or loss.index_lines:
            names |= dict.fromkeys(loss.vanished)
            index_lines = max(index_lines, loss.index_lines)
            options += ["--change", str(number)]
    if not options:
        return []
    sentences = []
    if names:
        memories = count(len(names), "memory", "memories")
        sentences.append(f"{memories} vanished without being retired: {some(names, 30)}.")
    if index_lines:
        sentences.append(f"{INDEX} lost most of its lines ({index_lines:,}).")
    sentences.append(f"To bring them back: {command('restore', *options)}")
    return [" ".join(sentences)]


def _gutted_notices(losses: dict[int, _Loss]) -> list[str]:
    first_cut: dict[str, int] = {}
    for number, loss in losses.items():
        for name in loss.gutted:
            first_cut.setdefault(name, number)
    names = list(first_cut)
    notices = []
    for name in names[:_GUTTED_NAMED]:
        remedy = command("restore", name, "--change", str(first_cut[name]))
        notices.append(one_line(f"{name} lost most of its text. To bring back the earlier version: {remedy}"))
    if names[_GUTTED_NAMED:]:
        notices.append(f"So did {some(names[_GUTTED_NAMED:], 30)}. See: {command('log')}")
    return notices
