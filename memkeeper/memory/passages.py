"""A document as sentences and list items, each knowing what stands above it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.blocks import Block, blocks, lines
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import covers
from memkeeper.markdown.remarks import without_remarks

_ABBREVIATIONS = (r"e\.g", r"i\.e", "vs", "z", r"z\. B", r"z\.B", "p", "ej", "np", "напр", "např")
_NOT_ABBREVIATED = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
_SENTENCE_END = lazy_regex(rf"[.!?]{_NOT_ABBREVIATED}(?<!^\d\.)[)*_\"]*\s+|。")
_CODE_SPAN = lazy_regex(r"`[^`\n]{1,200}`")
_OWN_LINE = lazy_regex(r"\n(?=[ \t]*(?:\||\*\*))")  # a table row, or a bold label that starts a new thought
_DESCRIPTION = lazy_regex(r"(?m)^description:.*")
_LEAD_IN = lazy_regex(r".*:[*_]*\s*$|\s*\*\*[^*]+\*\*[^.]{0,60}$")
_CONTEXT_LENGTH = 160


class Passage(NamedTuple):
    start: int
    end: int
    opening: str  # how its paragraph, list item or table row begins
    above: tuple[str, ...]  # its headings, the line that leads into its list, and its parent bullets
    is_code: bool = False


def wording(passage: str) -> str:
    """Wrapping it, a remark, another bullet or other line ends leave it the same passage."""
    return " ".join(without_remarks(passage).split()).lstrip("-*+> ")


def description_span(text: str) -> tuple[int, int] | None:
    """Of the frontmatter, only the description says anything about the project."""
    found = _DESCRIPTION.search(text, 0, body_start(text))
    return found.span() if found else None


def passages(text: str) -> list[Passage]:
    found = []
    if span := description_span(text):
        found.append(Passage(*span, "", ()))
    outline = _Outline()
    for block in blocks(text, body_start(text)):
        if block.kind == "code":
            above = outline.above(block.depth + 1)
            for start, line in lines(text[block.start : block.end]):
                found.append(Passage(block.start + start, block.start + start + len(line), "", above, is_code=True))
        elif block.kind != "comment":
            found += _sentences(text, block, outline.above(block.depth))
            outline.add(block, text[block.start : block.end])
    return found


def _sentences(text: str, block: Block, above: tuple[str, ...]) -> Iterator[Passage]:
    for first, last in _cut(_OWN_LINE, text, block.start, block.end):
        opening = text[first : min(last, first + _CONTEXT_LENGTH)]
        for start, end in _cut(_SENTENCE_END, text, first, last):
            yield Passage(start, end, opening, above)


def _cut(boundary: re.Pattern[str], text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    spans = [span.span() for span in _CODE_SPAN.finditer(text, start, end)]
    for match in boundary.finditer(text, start, end):
        if covers(spans, match.start()):  # `a ?? b` ends no sentence
            continue
        yield start, match.end()
        start = match.end()
    if start < end:
        yield start, end


class _Outline:
    def __init__(self) -> None:
        self._headings: dict[int, str] = {}  # by level
        self._parents: dict[int, str] = {}  # by depth; at depth 0, the line that leads into a list

    def above(self, depth: int) -> tuple[str, ...]:
        parents = [text for own_depth, text in self._parents.items() if own_depth < depth]
        return (*self._headings.values(), *parents)

    def add(self, block: Block, text: str) -> None:
        if block.kind == "heading":
            level = len(text) - len(text.lstrip(" #"))
            self._headings = {own: heading for own, heading in self._headings.items() if own < level}
            self._headings[level] = text[:_CONTEXT_LENGTH]
            self._parents = {}
            return
        self._parents = {depth: parent for depth, parent in self._parents.items() if depth < block.depth}
        last_line = text.rstrip().rpartition("\n")[2][:_CONTEXT_LENGTH]
        if block.depth:
            self._parents[block.depth] = text[:_CONTEXT_LENGTH]
        elif _LEAD_IN.match(last_line):
            self._parents[0] = last_line
