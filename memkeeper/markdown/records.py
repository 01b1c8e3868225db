"""What the scanners find. Apart from them, so that reading a cached scan compiles none of their patterns."""

from typing import NamedTuple


class Link(NamedTuple):
    start: int
    end: int
    label: str
    target: str  # as written, escapes and all
    target_start: int
    wiki: bool = False


class Mention(NamedTuple):
    kind: str  # path, name (a file name with no folder), symbol, npm, make or just
    start: int
    text: str
    quoted: bool  # in a code span or a code block

    @property
    def end(self) -> int:
        return self.start + len(self.text)
