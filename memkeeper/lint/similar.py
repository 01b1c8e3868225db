"""Find near-duplicate texts in near-linear time."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from itertools import pairwise

from memkeeper.search.words import words

THRESHOLD = 0.6
_HELD = 0.8
_FEWEST_PAIRS = 5
_PROBES = 8
_RIVALS = 4
_MAX_WORDS = 5000


def near_duplicates(texts: list[str]) -> Iterator[tuple[int, int]]:
    """A text's place, and that of the earlier text most like it.

    Near-duplicates share their rarest three-word runs, so each text meets only the few others that have those.
    """
    numbered = _numbered_words(texts)
    frequency = Counter(run for text in numbered for run in _runs(text))
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for place, text in enumerate(numbered):
        runs = _runs(text)
        shared = sorted((frequency[run], run) for run in runs if frequency[run] > 1)
        if len(shared) < len(runs) * THRESHOLD / 2:
            continue
        rarest = [run for _, run in shared[:_PROBES]]
        rivals = {rival for run in rarest for rival in holders[run][-_RIVALS:]}
        for run in rarest:
            holders[run].append(place)
        closest = _closest(text, rivals, numbered)
        if closest is not None:
            yield place, closest


def _closest(text: "array[int]", rivals: set[int], numbered: "list[array[int]]") -> int | None:
    """The rival most like the text, if any is like enough. Of equals, the earliest."""
    pairs = set(pairwise(text))
    best = None
    best_likeness = 0.0
    for rival in sorted(rivals):
        likeness = _likeness(pairs, set(pairwise(numbered[rival])))
        if likeness >= THRESHOLD and likeness > best_likeness:
            best = rival
            best_likeness = likeness
    return best


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(words(text[: _MAX_WORDS * 10])))


class Whole:
    """A long text, to be asked whether it holds short ones."""

    def __init__(self, text: str) -> None:
        self._length = len(text)
        self._pairs = set(pairwise(words(text)))

    def holds(self, text: str) -> bool:
        if len(text) * _HELD > self._length:
            return False
        pairs = _pairs(text)
        if len(pairs) < _FEWEST_PAIRS:
            return False
        held = pairs & self._pairs
        return len(held) >= _HELD * len(pairs)


def _numbered_words(texts: list[str]) -> "list[array[int]]":
    """Numbers take less room than words, and hash the same in every run."""
    numbers: dict[str, int] = {}
    numbered = []
    for text in texts:
        as_numbers = [numbers.setdefault(word, len(numbers)) for word in words(text)[:_MAX_WORDS]]
        numbered.append(array("i", as_numbers))
    return numbered


def _runs(text: "array[int]") -> set[int]:
    triples = zip(text, text[1:], text[2:], strict=False)
    return set(map(hash, triples))


def _likeness(pairs: AbstractSet[object], others: AbstractSet[object]) -> float:
    common = len(pairs & others)
    if not common:
        return 0
    shared = common / (len(pairs) + len(others) - common)
    shorter = min(len(pairs), len(others))
    is_copy_with_additions = common >= max(8, 0.95 * shorter)
    if is_copy_with_additions:
        return max(shared, THRESHOLD)
    return shared
