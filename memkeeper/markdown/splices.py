"""Edits to a text, each given by its offsets."""

from collections.abc import Iterable

Splice = tuple[int, int, str]  # start, end, and the text to put there


def _splice_order(splice: Splice) -> tuple[int, bool, int]:
    """At one place, what only inserts comes first, and then what replaces the most."""
    start, end, _ = splice
    replaces = start != end
    return start, replaces, -end


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Of two splices that overlap, the first is made."""
    pieces = []
    position = 0
    for start, end, new in sorted(splices, key=_splice_order):
        if start >= position:
            pieces += [text[position:start], new]
            position = end
    pieces.append(text[position:])
    return "".join(pieces)
