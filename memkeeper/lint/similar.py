"""Find near-duplicate texts in near-linear time."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

THRESHOLD = 0.6
_PROBES = 8
_RIVALS = 4
_MAX_WORDS = 5000
# Scripts written without spaces count each character as a word.
_UNSPACED = r"\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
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
        score, rival = max(((_overlap(pairs, words[rival]), -rival) for rival in rivals), default=(0, 0))
        if score >= THRESHOLD:
            yield place, -rival


def _numbered_words(texts: list[str]) -> "list[array[int]]":
    """Numbers take less room than words, and hash the same in every run."""
    numbers: dict[str, int] = {}
    split = (re.findall(_WORD, text.casefold())[:_MAX_WORDS] for text in texts)
    return [array("i", [numbers.setdefault(word, len(numbers)) for word in text]) for text in split]


def _runs(words: "array[int]") -> set[int]:
    return set(map(hash, zip(words, words[1:], words[2:], strict=False)))


def _overlap(pairs: set[tuple[int, int]], words: "array[int]") -> float:
    others = set(pairwise(words))
    common = len(pairs & others)
    shared = common / (len(pairs) + len(others) - common)
    # One may be a copy of the other with something added.
    return max(shared, THRESHOLD) if common >= max(8, 0.95 * min(len(pairs), len(others))) else shared
