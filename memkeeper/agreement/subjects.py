"""What a text is about, as weighted terms (TF-IDF), and which files are about the same."""

import heapq
import math
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from memkeeper.core import cache
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.passages import description_span
from memkeeper.search.words import terms

Counts = dict[int, int]  # by the checksum of a term, so that the cache holds no text
Vector = dict[int, float]

MAX_CHARACTERS = 256 * 1024  # of one file
_NAME = lazy_regex(r"`[^`\n]{2,80}`|(?<![\w./-])[\w./-]{2,80}\.[a-z]{2,4}\b")
_CACHE = "subjects"
_CANDIDATES = 30  # files that are compared in full
_MOST_HOLDERS = 200  # a term that more files have finds no candidates, which keeps the time linear
_UNSEEN_FILES = 20  # counted as well, or in a folder of two files every shared term would look common


def counts_of(text: str) -> Counts:
    """A file's name or a piece of code is also a term as a whole. Those are told by their negative keys."""
    names = Counter(name.strip("`") for name in _NAME.findall(text.lower()))
    counts = {zlib.crc32(term.encode()): number for term, number in Counter(terms(text)).items()}
    return counts | {-zlib.crc32(name.encode()): number for name, number in names.items()}


def evidence_of(term: int) -> int:
    """Two texts seldom share a name by chance, so it counts for two words."""
    return 2 if term < 0 else 1


def without_label(text: str) -> str:
    """The key would make every description look like every other."""
    return re.sub(r"^description:", "", text)


def _counts_of_file(document: Document) -> Counts:
    span = description_span(document.text)
    description = without_label(document.text[slice(*span)]) if span else ""
    body = document.text[body_start(document.text) : MAX_CHARACTERS]
    return counts_of(f"{document.stem}\n{description}\n{body}")


def likeness(one: Vector, other: Vector) -> float:
    """From 0 to 1."""
    return sum(one[term] * other[term] for term in one.keys() & other.keys())


class Subjects:
    def __init__(self, folder: str, documents: Iterable[Document]) -> None:
        cached = cache.load(folder, _CACHE)
        current = {one.identity: cached.get(one.identity) or _counts_of_file(one) for one in documents}
        if current.keys() != cached.keys():
            cache.save(folder, _CACHE, current)
        self.counts: dict[str, Counts] = {name: counts for (name, *_), counts in current.items()}
        self._files_with = Counter(chain.from_iterable(self.counts.values()))
        self._holders: dict[int, list[str]] = {}
        self._vectors: dict[str, Vector] = {}

    def rarity(self, term: int) -> float:
        return math.log((len(self.counts) + _UNSEEN_FILES) / (self._files_with[term] + 1))

    def vector(self, counts: Counts) -> Vector:
        """Of length 1, so that a long text is no closer for being long."""
        weights = {term: (1 + math.log(number)) * self.rarity(term) for term, number in counts.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}

    def expect(self, queries: Iterable[Counts]) -> None:
        """Look up the terms of many queries in one pass over the files."""
        unknown = set(chain.from_iterable(queries)) - self._holders.keys()
        wanted = {term for term in unknown if self._files_with[term] <= _MOST_HOLDERS}
        if not wanted:
            return
        self._holders |= {term: [] for term in wanted}
        for name, counts in self.counts.items():
            for term in counts.keys() & wanted:
                self._holders[term].append(name)

    def closest_files(self, query: Counts, other_than: str) -> dict[str, float]:
        """Each with its likeness to the query, closest first."""
        self.expect([query])
        vector = self.vector(query)
        overlap: defaultdict[str, float] = defaultdict(float)
        for term, weight in vector.items():
            for name in self._holders.get(term, ()):
                overlap[name] += weight * weight
        overlap.pop(other_than, None)
        candidates = heapq.nlargest(_CANDIDATES, sorted(overlap), key=overlap.__getitem__)
        found = {name: likeness(vector, self._vector_of_file(name)) for name in candidates}
        return dict(sorted(found.items(), key=lambda item: -item[1]))

    def _vector_of_file(self, name: str) -> Vector:
        if name not in self._vectors:
            self._vectors[name] = self.vector(self.counts[name])
        return self._vectors[name]
