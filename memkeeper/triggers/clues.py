"""The plain text that a regex cannot match without.

Compiling every armed regex before every tool call would double the hook's time. Looking for these clues instead
rules out nearly all of them, and never one that would match.
"""

import warnings
from collections.abc import Iterator
from re import _parser  # type: ignore[attr-defined]  # no public module gives a regex's structure
from typing import Any

from memkeeper.triggers.actions import Clue, folded

_REPEATS = (_parser.MAX_REPEAT, _parser.MIN_REPEAT, _parser.POSSESSIVE_REPEAT)


def clues_of(pattern: str) -> list[Clue]:
    """With their case folded. Raises `re.error` for a pattern that is no regex."""
    items = _parsed(pattern)
    if "[:" in pattern:  # this parser would take the end of a class such as [[:space:]] for plain text
        return []
    return _clues(items)


def unrolled_length(pattern: str) -> int:
    """How long the regex is once `x{3}` is written out as `xxx`, which is what compiling it costs."""
    return _unrolled_length(_parsed(pattern))


def _parsed(pattern: str) -> Any:
    with warnings.catch_warnings(action="ignore"):  # of syntax that may mean something else one day
        return _parser.parse(pattern)


def _clues(items: Any) -> list[Clue]:
    clues: list[Clue] = []
    literal = ""
    for operator, argument in items:
        if operator is _parser.LITERAL:
            literal += folded(chr(argument))
            continue
        clues.append((literal,))
        literal = ""
        clues += _clues_inside(operator, argument)
    clues.append((literal,))
    return [clue for clue in clues if all(clue)]


def _clues_inside(operator: object, argument: Any) -> list[Clue]:
    is_required_repeat = operator in _REPEATS and argument[0] > 0
    if is_required_repeat or operator in (_parser.SUBPATTERN, _parser.ASSERT):
        return _clues(argument[-1])
    if operator is _parser.BRANCH:
        branches = [_clues(branch) for branch in argument[-1]]
        if all(branches):
            return [tuple(text for clues in branches for text in _rarest(clues))]
    return []


def _rarest(clues: list[Clue]) -> Clue:
    return max(clues, key=lambda clue: min(map(len, clue)))


def _unrolled_length(items: Any) -> int:
    length = 0
    for operator, argument in items:
        copies = max(1, argument[0]) if operator in _REPEATS else 1
        length += copies * max(1, sum(map(_unrolled_length, _parts_of(argument))))
    return length


def _parts_of(argument: Any) -> Iterator[Any]:
    """The regexes that stand inside a group, a repeat or a choice."""
    if isinstance(argument, _parser.SubPattern):
        yield argument
    elif isinstance(argument, tuple | list):
        for item in argument:
            yield from _parts_of(item)
