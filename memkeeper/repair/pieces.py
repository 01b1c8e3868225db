"""An index as a list of pieces that can be moved whole, each knowing the headings above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

from memkeeper.markdown.blocks import LIST_ITEM, blocks, lines
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import GRAPH, Snapshot

_TABLE_HEAD = re.compile(r"\|.*\n\|[-:| \t]+\r?\n")
_TABLE_LEVEL = 7  # a table's head stands over its rows as a heading does
_POINTER_LENGTH = 600


@dataclass(eq=False)
class Piece:
    """A top-level block, list item or table row, with the blank lines after it."""

    text: str
    kind: str  # entry, heading, title, prose, or fixed for comments and pointers to other indexes
    above: tuple["Piece", ...] = ()
    memory: Document | None = None
    spaced: bool = False  # whether a blank line comes before it
    moved: bool = False

    @property
    def level(self) -> int:
        """Of a heading."""
        hashes = len(self.text) - len(self.text.lstrip("#"))
        return hashes or _TABLE_LEVEL


def ends_blank(text: str) -> bool:
    return not text or text.endswith(("\n\n", "\n\r\n"))


def gap(text: str, newline: str) -> str:
    """What it takes to start a new block after this text."""
    if ends_blank(text):
        return ""
    if text.endswith("\n"):
        return newline
    return newline * 2


def _starts(index: Document) -> Iterator[tuple[int, str]]:
    """Where each piece starts, and what kind of block it is."""
    text = index.text
    unbulleted = [link.start for link in index.scan.links if index.entry_marker(link) == ""]
    yield from ((index.line_span(start)[0], "text") for start in unbulleted)
    yield body_start(text), "text"
    for block in blocks(text, body_start(text)):
        if block.depth:
            is_outermost = not text[block.start].isspace() or (block.depth == 1 and block.kind == "text")
            if is_outermost and LIST_ITEM.match(text, block.start):
                yield block.start, "text"
            continue
        table_head = _TABLE_HEAD.match(text, block.start)
        if table_head and block.kind == "text":
            yield block.start, "heading"
            for start, _ in lines(text[table_head.end() : block.end]):
                yield table_head.end() + start, "row"
        else:
            yield block.start, block.kind


def pieces_of(snapshot: Snapshot, index: Document) -> list[Piece]:
    text = index.text
    kinds = dict(_starts(index))
    has_title = len(re.findall(r"(?m)^# ", text)) == 1
    found: list[Piece] = []
    above: tuple[Piece, ...] = ()
    for start, end in pairwise([*sorted(kinds), len(text)]):
        kind = kinds[start]
        piece = Piece(text[start:end], kind, spaced=ends_blank(text[max(0, start - 3) : start]))
        above = tuple(heading for heading in above if heading.level < _depth(piece))
        piece.above = above
        if kind == "heading" and has_title and not found and piece.level == 1:
            piece.kind = "title"
        elif kind == "heading":
            above = (*above, piece)
        else:
            piece.kind, piece.memory = _role(snapshot, index, kind, start, end)
        found.append(piece)
    return found


def _depth(block: Piece) -> int:
    """It ends the reach of each heading of this level or a deeper one."""
    if block.kind == "heading":
        return block.level
    if block.kind == "row":
        return _TABLE_LEVEL + 1
    return _TABLE_LEVEL


def _role(snapshot: Snapshot, index: Document, kind: str, start: int, end: int) -> tuple[str, Document | None]:
    """The kind of a piece that is no heading, and the memory that it lists."""
    links = snapshot.pointers_between(index, start, end)
    linked = [snapshot.documents[target] for _, target in links if target in snapshot.documents]
    leads_on = len(linked) == 1 and (linked[0].scan.is_index or linked[0].name.startswith(GRAPH))
    is_pointer = leads_on and end - start < _POINTER_LENGTH
    if kind == "comment" or is_pointer:
        return "fixed", None
    if not linked:
        return "prose", None
    first_link, _ = links[0]
    if kind == "row" or index.is_entry(first_link):
        return "entry", linked[0]
    return "prose", None


def under_their_headings(pieces: list[Piece], newline: str) -> str:
    """The pieces in their order, each run under copies of the headings that give it its meaning."""
    text = ""
    written: tuple[Piece, ...] = ()
    for headings, run in groupby(pieces, _headings_for):
        text += gap(text, newline)
        text += "".join(_copy_of(heading, newline) for heading in headings if heading not in written)
        text += "".join(_with_line_end(piece.text, newline) for piece in run if piece.kind != "heading")
        written = headings
    return text.rstrip("\r\n") + newline


def _headings_for(piece: Piece) -> tuple[Piece, ...]:
    if piece.kind == "heading":
        return (*piece.above, piece)
    return piece.above


def _copy_of(heading: Piece, newline: str) -> str:
    line = heading.text.rstrip() + newline
    if heading.level == _TABLE_LEVEL:
        return line  # a blank line would end the table
    return line + newline


def _with_line_end(text: str, newline: str) -> str:
    return text if text.endswith("\n") else text + newline
