"""How much of MEMORY.md reaches the model."""

import re
from typing import NamedTuple

from memkeeper.markdown.frontmatter import body_start
from memkeeper.text import units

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
    whole = "\n".join(line for _, line in numbered)
    kept, size = 0, -1
    for _, line in numbered[:MAX_LINES]:
        size += units(line) + 1
        if size > MAX_UNITS:
            break
        kept += 1
    loaded = "\n".join(line for _, line in numbered[:kept]) if kept else whole[:MAX_UNITS]
    first_cut = numbered[kept][0] if kept < len(numbered) else None
    return IndexLoad(len(numbered), units(whole), loaded, len(numbered) - kept, first_cut)


def visible_lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, less the frontmatter, top-level comments and outer white space."""
    start = body_start(text)
    body = text[start:]
    comments = _comments(body) if "<!--" in body else []
    # Only "\n" ends a line for the client, which rules out splitlines().
    lines = dict(enumerate(body.split("\n")))
    for first, last, rest in comments:
        if rest.strip():
            lines[last] = rest
            last -= 1
        else:
            while not lines.get(last + 1, "end").strip():
                last += 1
        for number in range(first, last + 1):
            del lines[number]
    offset = text.count("\n", 0, start) + 1
    # The client's comment stripper normalises line ends as it goes.
    return _trimmed([(n + offset, line.rstrip("\r") if comments else line) for n, line in lines.items()])


def _comments(body: str) -> list[tuple[int, int, str]]:
    """First line, last line and the text left over, for each closed top-level comment."""
    from memkeeper.markdown.blocks import blocks  # most indexes have no comment

    found, line, position = [], 0, 0
    for block in blocks(body):
        raw = body[block.start : block.end].removesuffix("\n")
        if block.kind == "comment" and not block.depth and "-->" in raw:
            line += body.count("\n", position, block.start)
            position = block.start
            found.append((line, line + raw.count("\n"), re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", raw)))
    return found


def _trimmed(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    filled = [place for place, (_, line) in enumerate(lines) if line.strip()]
    if not filled:
        return []
    lines = lines[filled[0] : filled[-1] + 1]
    lines[0] = (lines[0][0], lines[0][1].lstrip())
    lines[-1] = (lines[-1][0], lines[-1][1].rstrip())
    return lines
