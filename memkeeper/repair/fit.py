"""Bring MEMORY.md under the client's limits, by moving whole pieces of it to a second index."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from memkeeper.claude.index_load import MAX_LINES, MAX_UNITS, load_index
from memkeeper.core.text import DAY, count, some, units
from memkeeper.lint.rules.index import NEAR
from memkeeper.markdown.blocks import LIST_ITEM
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target, plain
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import INDEX, Snapshot
from memkeeper.repair.corrections import earlier_on_the_same_subject, oldest_first
from memkeeper.repair.pieces import Piece, ends_blank, gap, pieces_of, under_their_headings

RECENT_DAYS = 14
ROOMY = 0.7  # the size that the client itself asks the model to aim for
TIGHT = 0.95  # what should stay moves only when the index would be fuller than this
_ARCHIVE = "MEMORY-archive.md"
_POINTER_LINES = 3  # with the blank lines around it
_POINTER_UNITS = 300
_SHORT_SECTION = 40  # lines
_TYPE_WORDS = ("project", "reference", "feedback", "user")
# How firmly an entry should stay.
_OLD, _RECENT, _FEEDBACK, _USER = range(4)

_Earlier = dict[Piece, list[Piece]]  # for each piece, those that it may correct


def fit(plan: Plan) -> None:
    index = plan.snapshot.documents.get(INDEX)
    if not index or load_index(index.text).fullness < NEAR:
        return
    pieces = pieces_of(plan.snapshot, index)
    movable = [piece for piece in pieces if piece.kind in ("entry", "prose")]
    _choose(pieces, oldest_first(movable, index, plan.folder), plan.now)
    moved = [piece for piece in pieces if piece.moved]
    if not moved:
        plan.steps.append(f"{INDEX} still loads whole, and holds only prose and entries that should stay in it.")
        return
    archive = _archive(plan)
    newline = index.newline
    pointer = _pointer(plan.snapshot, pieces, archive.name)
    header = index.text[: body_start(index.text)]
    plan.write(archive.name, archive.text + gap(archive.text, newline) + under_their_headings(moved, newline))
    plan.write(INDEX, header + _remaining(pieces, pointer, newline))
    load = load_index(plan.snapshot.documents[INDEX].text)
    plan.steps.append(
        f"Moved {_counted(moved)} to {archive.name}. {INDEX} has {load.lines} lines and {load.units:,} characters"
    )
    if sections := list(dict.fromkeys(_headings_of_prose(moved))):
        plan.steps.append(f"Text under these headings no longer loads: {some(sections, 12)}. Move back what has to")


def _counted(moved: list[Piece]) -> str:
    entries = sum(piece.kind == "entry" for piece in moved)
    said = count(entries, "entry", "entries")
    if entries < len(moved):
        said += f" and {count(len(moved) - entries, 'other passage')}"
    return said


class _Size:
    """The share of the budget that some pieces take, kept current as they move."""

    def __init__(self, pieces: list[Piece], lines: int = 0, extra_units: int = 0) -> None:
        visible = [piece.text for piece in pieces if not piece.moved and not piece.text.startswith("<!--")]
        self.lines = lines + sum(text.count("\n") for text in visible)
        self.units = extra_units + sum(map(units, visible))

    @property
    def share(self) -> float:
        return max(self.lines / MAX_LINES, self.units / MAX_UNITS)

    def drop(self, piece: Piece) -> None:
        text = piece.text
        if piece.kind == "entry" and not piece.spaced:
            text = text.rstrip() + "\n"  # its blank lines stay behind, to set the next piece apart
        self.lines -= text.count("\n")
        self.units -= units(text)


def _choose(pieces: list[Piece], by_age: list[Piece], now: float) -> None:
    """Mark what moves: old project and reference entries, oldest first, and more only if that is not enough."""
    earlier = earlier_on_the_same_subject(by_age)
    entries = sorted((piece for piece in pieces if piece.kind == "entry"), key=lambda entry: _priority(entry, now))
    total = _Size(pieces, _POINTER_LINES, _POINTER_UNITS)
    old = [[entry] for entry in entries if _priority(entry, now).rank == _OLD]
    while total.share > ROOMY and (free := _take_free(old, earlier)):
        _move(free, total)
    if total.share > TIGHT:
        _choose_more([entry for entry in entries if not entry.moved], _passages(pieces, by_age), earlier, total)
        _move(_bare_headings(pieces), total)


def _choose_more(entries: list[Piece], passages: list[list[Piece]], earlier: _Earlier, total: _Size) -> None:
    """Entries move while they take half of the room or more. Otherwise prose does."""
    waiting = [[entry] for entry in entries]
    size_of_entries = _Size(entries)
    while total.share > ROOMY and (waiting or passages):
        entries_take_half = size_of_entries.share * 2 >= total.share
        first, second = (waiting, passages) if entries_take_half else (passages, waiting)
        # Two sections can each hold a correction of the other. One of them has to go first.
        group = _take_free(first, earlier) or _take_free(second, earlier) or (passages or waiting).pop(0)
        _move(group, total)
        _move([piece for piece in group if piece.kind == "entry"], size_of_entries)


def _take_free(groups: list[list[Piece]], earlier: _Earlier) -> list[Piece]:
    """Take out the first group that may correct nothing that stays. Empty when there is none."""
    for place, group in enumerate(groups):
        if all(other.moved or other in group for piece in group for other in earlier[piece]):
            return groups.pop(place)
    return []


class _Priority(NamedTuple):
    """The lowest moves first."""

    rank: int
    written: float


def _priority(entry: Piece, now: float) -> _Priority:
    assert entry.memory
    kind = entry.memory.value("type")
    written = entry.memory.mtime
    if kind == "user":
        return _Priority(_USER, written)
    if kind == "feedback":
        return _Priority(_FEEDBACK, written)
    if written > now - RECENT_DAYS * DAY:
        return _Priority(_RECENT, written)
    return _Priority(_OLD, written)


def _move(pieces: list[Piece], size: _Size) -> None:
    for piece in pieces:
        piece.moved = True
        size.drop(piece)


def _passages(pieces: list[Piece], by_age: list[Piece]) -> list[list[Piece]]:
    """Prose moves a section at a time, unless the section is long. The oldest goes first: the rest may correct it."""
    passages = []
    prose = (piece for piece in pieces if piece.kind == "prose")
    for _, group in groupby(prose, lambda piece: piece.above):
        section = list(group)
        if _Size(section).share * MAX_LINES <= _SHORT_SECTION:
            passages.append(section)
        else:
            passages += [[piece] for piece in section]
    ages = {piece: place for place, piece in enumerate(by_age)}
    return sorted(passages, key=lambda passage: max(ages[piece] for piece in passage))


def _bare_headings(pieces: list[Piece]) -> list[Piece]:
    """Headings with nothing left under them."""
    staying = [piece for piece in pieces if piece.kind != "heading" and not piece.moved]
    in_use = {heading for piece in staying for heading in piece.above}
    return [piece for piece in pieces if piece.kind == "heading" and piece not in in_use]


def _archive(plan: Plan) -> Document:
    existing = plan.snapshot.documents.get(_ARCHIVE)
    if existing and existing.scan.is_index and plan.can_edit(_ARCHIVE):
        return existing
    newline = plan.snapshot.documents[INDEX].newline
    return Document(plan.free_name(_ARCHIVE), f"# More memories{newline}", 0)


def _remaining(pieces: list[Piece], pointer: str, newline: str) -> str:
    """What stays, with the pointer at the top, where it can never be cut off."""
    kept: list[str] = []
    for piece in pieces:
        if not piece.moved:
            kept.append(piece.text)
        elif kept and ends_blank(piece.text) and not ends_blank(kept[-1]):
            kept[-1] += newline
    title = ""
    if pointer and pieces[0].kind == "title":
        title = kept.pop(0)
    rest = "".join(kept).strip("\r\n")
    first_item = LIST_ITEM.match(rest)
    if pointer and first_item:
        pointer = first_item[0] + pointer.removeprefix("- ") + newline  # it is the list's first item
    elif pointer and rest:
        pointer += newline * 2
    return title + gap(title, newline) + pointer + rest + newline


def _pointer(snapshot: Snapshot, pieces: list[Piece], archive: str) -> str:
    """Nothing when MEMORY.md has one, which the person may have reworded."""
    index = snapshot.documents[INDEX]
    links = [index.text[link.start : link.end] for link, target in snapshot.pointers(index) if target == archive]
    staying = [piece.text for piece in pieces if not piece.moved]
    if any(link in text for link in links for text in staying):
        return ""
    link = f"[More memories]({link_target(INDEX, archive)})"
    pointer = f"- {link} — read this when the task touches anything not listed here"
    topics = _topics([piece for piece in pieces if piece.moved])
    if topics:
        pointer += f", such as: {plain(topics)}"
    return pointer


def _topics(moved: list[Piece]) -> str:
    """As many as fit in half of the pointer."""
    topics = ""
    for topic in dict.fromkeys([*_headings_of_prose(moved), *_common_words(moved)]):
        if len(topics + topic) < _POINTER_UNITS / 2:
            topics += f"{topic}, "
    return topics.removesuffix(", ")


def _headings_of_prose(pieces: list[Piece]) -> list[str]:
    outermost = [piece.above[0] for piece in pieces if piece.kind == "prose" and piece.above]
    return [heading.text.strip("# \r\n").partition("\n")[0] for heading in outermost]


def _common_words(pieces: list[Piece]) -> list[str]:
    """Those in the most file names."""
    words: Counter[str] = Counter()
    for piece in pieces:
        if piece.memory:
            in_its_name = re.findall(r"[^\W\d_]{4,}", piece.memory.stem)
            words.update(dict.fromkeys(in_its_name, 1))
    return [word for word, _ in words.most_common(20) if word not in _TYPE_WORDS]
