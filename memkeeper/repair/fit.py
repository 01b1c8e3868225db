"""Bring MEMORY.md under the client's limits, by moving whole pieces of it to a second index."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from memkeeper.claude.index_load import MAX_LINES, MAX_UNITS, load_index
from memkeeper.lint.rules.index import NEAR
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target, plain
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import INDEX, Snapshot
from memkeeper.repair.pieces import Piece, ends_blank, gap, pieces_of, under_their_headings
from memkeeper.text import DAY, count, units

RECENT_DAYS = 14
ROOMY = 0.7  # the size that the client itself asks the model to aim for
TIGHT = 0.95  # what should stay moves only when the index would be fuller than this
_ARCHIVE = "MEMORY-archive.md"
_POINTER_UNITS = 300
_SHORT_SECTION = 40


def fit(plan: Plan) -> None:
    index = plan.snapshot.documents.get(INDEX)
    if not index or load_index(index.text).fullness < NEAR:
        return
    pieces = pieces_of(plan.snapshot, index)
    _choose(pieces, plan.now)
    moved = [piece for piece in pieces if piece.moved]
    if not moved:
        plan.steps.append(f"{INDEX} still loads whole, and holds only prose and entries that should stay in it.")
        return
    archive, newline = _archive(plan), index.newline
    pointer = _pointer(plan.snapshot, pieces, archive.name)
    plan.write(archive.name, archive.text + gap(archive.text, newline) + under_their_headings(moved, newline))
    plan.write(INDEX, index.text[: body_start(index.text)] + _remaining(pieces, pointer, newline))
    entries, load = sum(piece.kind == "entry" for piece in moved), load_index(plan.snapshot.documents[INDEX].text)
    prose = f" and {count(len(moved) - entries, 'other passage')}" if entries < len(moved) else ""
    plan.steps.append(
        f"Moved {count(entries, 'entry', 'entries')}{prose} to {archive.name}. "
        f"{INDEX} has {load.lines} lines and {load.units:,} characters"
    )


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
        # Its blank lines stay behind to set the next piece apart, unless there are some above it.
        text = piece.text.rstrip() + "\n" if piece.kind == "entry" and not piece.spaced else piece.text
        self.lines -= text.count("\n")
        self.units -= units(text)


def _choose(pieces: list[Piece], now: float) -> None:
    """Mark what moves: old project and reference entries, oldest first, and more only if that is not enough."""

    def standing(piece: Piece) -> tuple[int, float]:
        assert piece.memory
        rank = {"user": 3, "feedback": 2}.get(piece.memory.value("type"), 0)
        return rank or piece.memory.mtime > now - RECENT_DAYS * DAY, piece.memory.mtime

    waiting = sorted((piece for piece in pieces if piece.kind == "entry"), key=standing)[::-1]
    total = _Size(pieces, 3, _POINTER_UNITS)
    while waiting and total.share > ROOMY and not standing(waiting[-1])[0]:
        _move([waiting.pop()], total)
    if total.share <= TIGHT:
        return
    entries, passages = _Size(waiting), list(_passages(pieces))
    while total.share > ROOMY and (waiting or passages):
        if waiting and (not passages or entries.share * 2 >= total.share):
            _move([waiting.pop()], total, entries)
        else:
            _move(passages.pop(), total)
    _move(_bare_headings(pieces), total)


def _move(pieces: list[Piece], *sizes: _Size) -> None:
    for piece in pieces:
        piece.moved = True
        for size in sizes:
            size.drop(piece)


def _passages(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """Prose moves a section at a time, unless the section is long."""
    for _, group in groupby((piece for piece in pieces if piece.kind == "prose"), lambda piece: piece.above):
        section = list(group)
        short = _Size(section).share * MAX_LINES <= _SHORT_SECTION
        yield from [section] if short else ([piece] for piece in section)


def _bare_headings(pieces: list[Piece]) -> list[Piece]:
    """Headings with nothing left under them."""
    in_use = {heading for piece in pieces if piece.kind != "heading" and not piece.moved for heading in piece.above}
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
    title = kept.pop(0) if pointer and pieces[0].kind == "title" else ""
    rest = "".join(kept).strip("\r\n")
    joint = "" if not (rest and pointer) else newline if rest.startswith("- ") else newline * 2
    return title + gap(title, newline) + pointer + joint + rest + newline


def _pointer(snapshot: Snapshot, pieces: list[Piece], archive: str) -> str:
    """Nothing when MEMORY.md has one, which the person may have reworded."""
    index = snapshot.documents[INDEX]
    links = (index.text[link.start : link.end] for link, target in snapshot.pointers(index) if target == archive)
    if any(link in piece.text for link in links for piece in pieces if not piece.moved):
        return ""
    topics = f", such as: {plain(topics)}" if (topics := _topics(pieces)) else ""
    link = f"[More memories]({link_target(INDEX, archive)})"
    return f"- {link} — read this when the task touches anything not listed here{topics}"


def _topics(pieces: list[Piece]) -> str:
    """Words that name much of what moved, or the headings of moved prose."""
    moved = [piece for piece in pieces if piece.moved]
    headings = [p.above[0].text.strip("# \r\n").split("\n")[0] for p in moved if p.kind == "prose" and p.above]
    stems = [piece.memory.stem for piece in moved if piece.memory]
    words = Counter(word for stem in stems for word in dict.fromkeys(re.findall(r"[^\W\d_]{4,}", stem)))
    common = [word for word, _ in words.most_common(20) if word not in ("project", "reference", "feedback", "user")]
    topics = ""
    for topic in dict.fromkeys([*headings, *common]):
        topics += f"{topic}, " if len(topics + topic) < _POINTER_UNITS / 2 else ""
    return topics.removesuffix(", ")
