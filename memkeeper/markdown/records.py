"""What the scanners find. Apart from them, so that reading a cached scan compiles none of their patterns."""

from typing import NamedTuple


class Link(NamedTuple):
    start: int
    end: int
    label: str
    target: str  # as written, escapes and all
    target_start: int
    wiki: bool = False
    is_definition: bool = False  # `[label]: target`, which gives `[text][label]` its target
