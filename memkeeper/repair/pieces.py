"""An index as a list of pieces that can be moved whole, each knowing the headings above it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from memkeeper.markdown.blocks import blocks, lines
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
        return len(self.text) - len(self.text.lstrip("#")) or _TABLE_LEVEL


def ends_blank(text: str) -> bool:
    return not text or text.endswith(("\n\n", "\n\r\n"))


def gap(text: str, newline: str) -> str:
    """What it takes to start a new block after this text."""
    return "" if ends_blank(text) else newline if text.endswith("\n") else newline * 2


def _starts(text: str) -> Iterator[tuple[int, str]]:
    yield body_start(text), "text"
    for block in blocks(text, body_start(text)):
        if not block.depth and (head := _TABLE_HEAD.match(text, block.start)) and block.kind == "text":
            yield block.start, "heading"
            yield from ((head.end() + start, "row") for start, _ in lines(text[head.end() : block.end]))
        elif not block.depth:
            yield block.start, block.kind
        elif re.match(r"[-*+]\s|\d+[.)]\s", text[block.start : block.start + 12]):
            yield block.start, "text"


def pieces_of(snapshot: Snapshot, index: Document) -> list[Piece]:
    text, starts = index.text, dict(_starts(index.text))
    has_title = len(re.findall(r"(?m)^\ufeff?# ", text)) == 1
    found: list[Piece] = []
    above: tuple[Piece, ...] = ()
    for (start, kind), end in zip(starts.items(), [*list(starts)[1:], len(text)], strict=True):
        piece = Piece(text[start:end], kind, spaced=ends_blank(text[max(0, start - 3) : start]))
        depth = piece.level if kind == "heading" else _TABLE_LEVEL + (kind == "row")
        piece.above = above = tuple(heading for heading in above if heading.level < depth)
        if kind == "heading" and has_title and not found and piece.level == 1:
            piece.kind = "title"
        elif kind == "heading":
            above = (*above, piece)
        else:
            piece.kind, piece.memory = _role(snapshot, index, kind, start, end)
        found.append(piece)
    return found


def _role(snapshot: Snapshot, index: Document, kind: str, start: int, end: int) -> tuple[str, Document | None]:
    links = snapshot.pointers_between(index, start, end)
    linked = [snapshot.documents[target] for _, target in links if target in snapshot.documents]
    leads_on = len(linked) == 1 and (linked[0].scan.is_index or linked[0].name.startswith(GRAPH))
    if kind == "comment" or (leads_on and end - start < _POINTER_LENGTH):
        return "fixed", None
    return ("entry", linked[0]) if linked and (kind == "row" or index.is_entry(links[0][0])) else ("prose", None)


def under_their_headings(pieces: list[Piece], newline: str) -> str:
    """The pieces in their order, each run under copies of the headings that give it its meaning."""
    text = ""
    written: tuple[Piece, ...] = ()
    for above, group in groupby(pieces, lambda p: (*p.above, p) if p.kind == "heading" else p.above):
        text += gap(text, newline)
        for heading in (heading for heading in above if heading not in written):
            text += heading.text.rstrip() + newline * (1 if heading.level == _TABLE_LEVEL else 2)
        text += "".join(p.text + newline * (not p.text.endswith("\n")) for p in group if p.kind != "heading")
        written = above
    return text.rstrip("\r\n") + newline
