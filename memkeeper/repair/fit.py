"""Bring MEMORY.md under the client's limits, by moving whole pieces of it to a second index."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from memkeeper.claude.index_load import MAX_LINES, MAX_UNITS, load_index
from memkeeper.lint.rules.index import NEAR
from memkeeper.markdown.blocks import blocks
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target, plain
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import GRAPH, INDEX, Snapshot
from memkeeper.text import DAY, count, units

RECENT_DAYS = 14
ROOMY = 0.7  # the size that the client itself asks the model to aim for
TIGHT = 0.95  # what should stay moves only when the index would be fuller than this
_ARCHIVE = "MEMORY-archive.md"
_POINTER = "- [More memories]("
_POINTER_UNITS = 300
_SHORT_SECTION = 40


@dataclass(eq=False)
class _Piece:
    """A top-level block or list item, with the blank lines after it."""

    text: str
    kind: str  # entry, heading, prose, or fixed for comments and pointers to other indexes
    heading: "_Piece | None"
    memory: Document | None = None
    spaced: bool = False
    moved: bool = False


def fit(plan: Plan) -> None:
    index = plan.snapshot.documents.get(INDEX)
    if not index or load_index(index.text).fullness < NEAR:
        return
    pieces = _pieces(plan.snapshot, index)
    _choose(pieces, plan.now)
    moved = [piece for piece in pieces if piece.moved]
    if not moved:
        plan.steps.append(f"{INDEX} still loads whole, and holds only prose and entries that should stay in it.")
        return
    archive = _archive(plan)
    plan.write(archive.name, archive.text + _gap(archive.text, index.newline) + _archived(moved, index.newline))
    plan.write(INDEX, index.text[: body_start(index.text)] + _remaining(pieces, archive.name, index.newline))
    entries, load = sum(piece.kind == "entry" for piece in moved), load_index(plan.snapshot.documents[INDEX].text)
    prose = f" and {count(len(moved) - entries, 'other passage')}" if entries < len(moved) else ""
    plan.steps.append(
        f"Moved {count(entries, 'entry', 'entries')}{prose} to {archive.name}. "
        f"{INDEX} has {load.lines} lines and {load.units:,} characters"
    )


def _pieces(snapshot: Snapshot, index: Document) -> list[_Piece]:
    text, first = index.text, body_start(index.text)
    starts = {first: "text"}
    for block in blocks(text, first):
        if not block.depth or re.match(r"[-*+]\s|\d+[.)]\s", text[block.start : block.start + 12]):
            starts[block.start] = block.kind if not block.depth else "text"
    pieces: list[_Piece] = []
    heading = None
    for (start, kind), end in zip(starts.items(), [*list(starts)[1:], len(text)], strict=True):
        links = snapshot.pointers_between(index, start, end)
        linked = [snapshot.documents[target] for _, target in links if target in snapshot.documents]
        leads_on = len(linked) == 1 and (linked[0].scan.is_index or linked[0].name.startswith(GRAPH))
        if kind == "heading":
            pieces.append(heading := _Piece(text[start:end], "heading", None))
        elif kind == "comment" or (leads_on and end - start < 2 * _POINTER_UNITS):
            pieces.append(_Piece(text[start:end], "fixed", heading))
        elif linked and text[start] != "|" and index.is_entry(links[0][0]):
            pieces.append(
                _Piece(text[start:end], "entry", heading, linked[0], _ends_blank(text[max(0, start - 3) : start]))
            )
        else:
            pieces.append(_Piece(text[start:end], "prose", heading))
    return pieces


class _Size:
    """The share of the budget that some pieces take, kept current as they move."""

    def __init__(self, pieces: list[_Piece], lines: int = 0, extra_units: int = 0) -> None:
        visible = [piece.text for piece in pieces if not piece.moved and not piece.text.startswith("<!--")]
        self.lines = lines + sum(text.count("\n") for text in visible)
        self.units = extra_units + sum(map(units, visible))

    @property
    def share(self) -> float:
        return max(self.lines / MAX_LINES, self.units / MAX_UNITS)

    def drop(self, piece: _Piece) -> None:
        # Its blank lines stay behind to set the next piece apart, unless there are some above it.
        text = piece.text.rstrip() + "\n" if piece.kind == "entry" and not piece.spaced else piece.text
        self.lines -= text.count("\n")
        self.units -= units(text)


def _choose(pieces: list[_Piece], now: float) -> None:
    """Mark what moves: old project and reference entries, oldest first, and more only if that is not enough."""

    def standing(piece: _Piece) -> tuple[int, float]:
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


def _move(pieces: list[_Piece], *sizes: _Size) -> None:
    for piece in pieces:
        piece.moved = True
        for size in sizes:
            size.drop(piece)


def _passages(pieces: list[_Piece]) -> Iterator[list[_Piece]]:
    """Prose moves a section at a time, unless the section is long."""
    for _, group in groupby((piece for piece in pieces if piece.kind == "prose"), lambda piece: piece.heading):
        section = list(group)
        short = _Size(section).share * MAX_LINES <= _SHORT_SECTION
        yield from [section] if short else ([piece] for piece in section)


def _bare_headings(pieces: list[_Piece]) -> list[_Piece]:
    """Headings with nothing left under them, not counting the title or one that has subheadings left."""
    bare, level_below, has_text = [], 0, False
    for piece in reversed(pieces[1:]):
        if piece.kind != "heading":
            has_text = has_text or not piece.moved
            continue
        level = len(piece.text) - len(piece.text.lstrip("#"))
        if has_text or level_below > level:
            level_below = level
        else:
            bare.append(piece)
        has_text = False
    return bare


def _archive(plan: Plan) -> Document:
    existing = plan.snapshot.documents.get(_ARCHIVE)
    if existing and existing.scan.is_index and plan.can_edit(_ARCHIVE):
        return existing
    newline = plan.snapshot.documents[INDEX].newline
    return Document(plan.free_name(_ARCHIVE), f"# More memories{newline}", 0)


def _ends_blank(text: str) -> bool:
    return not text or text.endswith(("\n\n", "\n\r\n"))


def _gap(text: str, newline: str) -> str:
    return "" if _ends_blank(text) else newline if text.endswith("\n") else newline * 2


def _archived(moved: list[_Piece], newline: str) -> str:
    """The pieces in their order, each run under a copy of its heading."""
    sections = []
    for heading, group in groupby(moved, lambda piece: piece if piece.kind == "heading" else piece.heading):
        title = heading.text.rstrip() + newline * 2 if heading and not heading.text.startswith("# ") else ""
        body = "".join(p.text if p.text.endswith("\n") else p.text + newline for p in group if p is not heading)
        sections.append((title + body).rstrip("\r\n") + newline)
    return newline.join(sections)


def _remaining(pieces: list[_Piece], archive: str, newline: str) -> str:
    """What stays, with the pointer at the top, where it can never be cut off."""
    kept: list[str] = []
    for piece in pieces:
        if not piece.moved and not piece.text.startswith(_POINTER + link_target(INDEX, archive)):
            kept.append(piece.text)
        elif kept and _ends_blank(piece.text) and not _ends_blank(kept[-1]):
            kept[-1] += newline
    title = kept.pop(0) if kept and kept[0].startswith("# ") else ""
    rest = "".join(kept).lstrip("\r\n").rstrip("\r\n")
    pointer = f"{_POINTER}{link_target(INDEX, archive)}) — read this when the task touches anything not listed here"
    topics = f", such as: {plain(topics)}" if (topics := _topics(pieces)) else ""
    joint = "" if not rest else newline if rest.startswith("- ") else newline * 2
    return title + _gap(title, newline) + pointer + topics + joint + rest + newline


def _topics(pieces: list[_Piece]) -> str:
    """Words that name much of what moved, or the headings of moved prose."""
    moved = [piece for piece in pieces if piece.moved]
    headings = [p.heading.text.strip("# \r\n").split("\n")[0] for p in moved if p.kind == "prose" and p.heading]
    stems = [piece.memory.stem for piece in moved if piece.memory]
    words = Counter(word for stem in stems for word in dict.fromkeys(re.findall(r"[^\W\d_]{4,}", stem)))
    common = [word for word, _ in words.most_common(20) if word not in ("project", "reference", "feedback", "user")]
    topics = ""
    for topic in dict.fromkeys([*headings, *common]):
        topics += f"{topic}, " if len(topics + topic) < _POINTER_UNITS / 2 else ""
    return topics.removesuffix(", ")
