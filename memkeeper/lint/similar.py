"""Find near-duplicate texts in near-linear time."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from itertools import pairwise

from memkeeper.memory.document import Document

THRESHOLD = 0.6
_HELD = 0.8
_FEWEST_PAIRS = 5
_PROBES = 8
_RIVALS = 4
_MAX_WORDS = 5000
# Scripts written without spaces count each character as a word.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_BEYOND_ALPHABETS = r"[^\x00-\u0dff\u2000-\u2bff]"
_WORD = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+"


def near_duplicates(texts: list[str]) -> Iterator[tuple[int, int]]:
    """A text's place, and that of the earlier text most like it.

    Near-duplicates share their rarest three-word runs, so each text meets only the few others that have those.
    """
    words = _numbered_words(texts)
    frequency = Counter(run for text in words for run in _runs(text))
    holders: defaultdict[int, list[int]] = defaultdict(list)
    for place, text in enumerate(words):
        runs = _runs(text)
        shared = sorted((frequency[run], run) for run in runs if frequency[run] > 1)
        if len(shared) < len(runs) * THRESHOLD / 2:
            continue
        rivals = {rival for _, run in shared[:_PROBES] for rival in holders[run][-_RIVALS:]}
        for _, run in shared[:_PROBES]:
            holders[run].append(place)
        pairs = set(pairwise(text))
        score, rival = max(
            ((_likeness(pairs, set(pairwise(words[rival]))), -rival) for rival in rivals), default=(0, 0)
        )
        if score >= THRESHOLD:
            yield place, -rival


def twin_of(memory: Document, others: list[Document]) -> Document | None:
    """The memory that says nearly the same, or that has the same name or description and so may contradict it."""
    own = _pairs(memory.body)
    labels = [label for label in (memory.value("name"), memory.value("description")) if len(label) > 3]
    best, best_likeness = None, THRESHOLD
    for other in others:
        # Reading every file's YAML would take most of a hook's time.
        header = other.text[: len(other.text) - len(other.body)]
        has_label = any(
            label in header and label in (other.value("name"), other.value("description")) for label in labels
        )
        likeness = max(_likeness(own, _pairs(other.body)), THRESHOLD if has_label else 0)
        if likeness >= best_likeness:
            best, best_likeness = other, likeness
    return best


def _words(text: str) -> list[str]:
    pattern = _WORD if re.search(_BEYOND_ALPHABETS, text) else r"\w+"  # the same result, three times as fast
    return re.findall(pattern, text.casefold())


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(_words(text[: _MAX_WORDS * 10])))


class Whole:
    """A long text, to be asked whether it holds short ones."""

    def __init__(self, text: str) -> None:
        self._length = len(text)
        self._pairs = set(pairwise(_words(text)))

    def holds(self, text: str) -> bool:
        if len(text) * _HELD > self._length:
            return False
        pairs = _pairs(text)
        return len(pairs) >= _FEWEST_PAIRS and len(pairs & self._pairs) >= _HELD * len(pairs)


def _numbered_words(texts: list[str]) -> "list[array[int]]":
    """Numbers take less room than words, and hash the same in every run."""
    numbers: dict[str, int] = {}
    split = (_words(text)[:_MAX_WORDS] for text in texts)
    return [array("i", [numbers.setdefault(word, len(numbers)) for word in text]) for text in split]


def _runs(words: "array[int]") -> set[int]:
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))


def _likeness(pairs: AbstractSet[object], others: AbstractSet[object]) -> float:
    common = len(pairs & others)
    if not common:
        return 0
    shared = common / (len(pairs) + len(others) - common)
    # One may be a copy of the other with something added.
    return max(shared, THRESHOLD) if common >= max(8, 0.95 * min(len(pairs), len(others))) else shared
