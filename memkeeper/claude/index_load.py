"""How much of MEMORY.md reaches the model."""

import re
from typing import NamedTuple

from memkeeper.core.text import units
from memkeeper.markdown.blocks import blocks
from memkeeper.markdown.frontmatter import body_start

MAX_LINES = 200
MAX_UNITS = 25_000


class IndexLoad(NamedTuple):
    lines: int  # lines and units as the client counts them
    units: int
    loaded: str
    cut_lines: int
    first_cut_line: int | None  # numbered as in the file

    @property
    def fullness(self) -> float:
        """The share used of whichever limit is nearer."""
        return max(self.lines / MAX_LINES, self.units / MAX_UNITS)


def load_index(text: str) -> IndexLoad:
    numbered = visible_lines(text)
    lines = [line for _, line in numbered]
    whole = "\n".join(lines)
    kept = _how_many_fit(lines)
    if kept:
        loaded = "\n".join(lines[:kept])
    else:
        loaded = whole[:MAX_UNITS]
    cut_lines = len(lines) - kept
    first_cut_line = None
    if cut_lines:
        first_cut_line, _ = numbered[kept]
    return IndexLoad(len(lines), units(whole), loaded, cut_lines, first_cut_line)


def _how_many_fit(lines: list[str]) -> int:
    kept = 0
    size = -1  # the first line has no line break before it
    for line in lines[:MAX_LINES]:
        size += units(line) + 1
        if size > MAX_UNITS:
            break
        kept += 1
    return kept


def visible_lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, less the frontmatter, top-level comments and outer white space."""
    start = body_start(text)
    body = text[start:]
    comments = _comments(body)
    # Only "\n" ends a line for the client, which rules out splitlines().
    lines = dict(enumerate(body.split("\n")))
    for first, last, rest in comments:
        _take_out_comment(lines, first, last, rest)
    if comments:
        # The client's comment stripper normalises line ends as it goes.
        lines = {number: line.rstrip("\r") for number, line in lines.items()}
    offset = text.count("\n", 0, start) + 1
    numbered = [(number + offset, line) for number, line in lines.items()]
    return _trimmed(numbered)


def _take_out_comment(lines: dict[int, str], first: int, last: int, rest: str) -> None:
    """A comment with no text left over takes the blank lines below it along."""
    if rest.strip():
        lines[last] = rest
        end = last
    else:
        end = last + 1
        while end in lines and not lines[end].strip():
            end += 1
    for number in range(first, end):
        del lines[number]


def _comments(body: str) -> list[tuple[int, int, str]]:
    """First line, last line and the text left over, for each closed top-level comment."""
    if "<!--" not in body:
        return []
    found = []
    first_line = 0
    counted_up_to = 0
    for block in blocks(body):
        if block.kind != "comment" or block.depth:
            continue
        raw = body[block.start : block.end].removesuffix("\n")
        if "-->" not in raw:
            continue
        first_line += body.count("\n", counted_up_to, block.start)
        counted_up_to = block.start
        last_line = first_line + raw.count("\n")
        rest = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", raw)
        found.append((first_line, last_line, rest))
    return found


def _trimmed(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    filled = [place for place, (_, line) in enumerate(lines) if line.strip()]
    if not filled:
        return []
    lines = lines[filled[0] : filled[-1] + 1]
    first_number, first_line = lines[0]
    lines[0] = (first_number, first_line.lstrip())
    last_number, last_line = lines[-1]
    lines[-1] = (last_number, last_line.rstrip())
    return lines
