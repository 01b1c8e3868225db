"""The remark that a repair puts beside an old name: `src/audit.ts` (renamed to `src/trail.ts` in 57bce60)."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate
from typing import NamedTuple

_REMARK = r" \(renamed to `([^`\r\n]{1,4096})` in [0-9a-f]{7}\)"


class Remark(NamedTuple):
    start: int
    end: int
    name: str  # the new path, from the project's root


def remark_text(name: str, commit_id: str) -> str:
    return f" (renamed to `{name}` in {commit_id[:7]})"


def find_remarks(text: str) -> list[Remark]:
    if " (renamed to `" not in text:  # most texts, and a hook then compiles no pattern
        return []
    return [Remark(match.start(), match.end(), match[1]) for match in re.finditer(_REMARK, text)]


def without_remarks(text: str) -> str:
    return Remarks(text).authors_text


class Remarks:
    """A text's remarks, and the way between offsets in the whole text and offsets in the author's own."""

    def __init__(self, text: str) -> None:
        self._remarks = find_remarks(text)
        self._ends = [remark.end for remark in self._remarks]
        # How many characters the first 0, 1, 2... remarks take.
        self._lengths = [0, *accumulate(remark.end - remark.start for remark in self._remarks)]
        self._places = [end - length for end, length in zip(self._ends, self._lengths[1:], strict=True)]
        starts = [remark.start for remark in self._remarks]
        stretches = zip([0, *self._ends], [*starts, len(text)], strict=True)
        self.authors_text = "".join(text[start:end] for start, end in stretches)

    def __bool__(self) -> bool:
        return bool(self._remarks)

    def between(self, first: int, last: int) -> Remark | None:
        """The first remark that stands from one of the author's offsets up to another."""
        number = bisect_left(self._places, first)
        if number < len(self._places) and self._places[number] <= last:
            return self._remarks[number]
        return None

    def to_whole(self, authors_offset: int) -> int:
        """Where a remark stands at that offset, the result lies after it."""
        return authors_offset + self._lengths[bisect_right(self._places, authors_offset)]

    def to_authors(self, whole_offset: int) -> int:
        return whole_offset - self._lengths[bisect_right(self._ends, whole_offset)]
