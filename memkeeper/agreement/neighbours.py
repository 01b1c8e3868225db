"""The passages that are closest to a memory, in other memories and in the instruction files."""

import heapq
import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from memkeeper.agreement.paragraphs import Paragraph, only_lines, paragraphs
from memkeeper.agreement.subjects import Counts, Subjects, Vector, counts_of, evidence_of, likeness, without_label
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document, is_named_like_index
from memkeeper.memory.passages import Passage
from memkeeper.memory.snapshot import GRAPH, INDEX, Snapshot

SAME_SUBJECT = 0.16  # a closeness from which a reader is interrupted
_WORTH_A_LOOK = 0.12  # for a reader who is interrupted anyway
_FILES_READ = 8  # of the closest files, for their paragraphs
_INSTRUCTIONS_READ = 4  # likewise
_PARAGRAPH_SHARE = 0.3  # of a closeness. The rest is for the files as wholes
_FEWEST_SHARED = 2  # terms: one is chance
_FULL_EVIDENCE = 4  # terms
_LABEL = lazy_regex(r"(?m)^(?:name|description): *\S[^\r\n]{3,}")
_ENTRY_REACH = 160  # characters. A link further into its line is a reference in prose
_LINKS_A_FILE = lazy_regex(r"\.md[)>#`]|\]\]")


class Place(NamedTuple):
    """One sentence."""

    document: Document
    passage: Passage

    @property
    def line(self) -> int:
        return self.document.line_number(self.passage.start)

    @property
    def text(self) -> str:
        """As it may be shown."""
        return without_label(self.document.quote(self.passage.start, self.passage.end)).strip()

    @property
    def is_instruction(self) -> bool:
        return os.path.isabs(self.document.name)


class Neighbour(NamedTuple):
    """Where another file comes closest."""

    own: Place
    other: Place
    closeness: float


class _Page:
    """The paragraphs of one file, to be found by their terms."""

    def __init__(self, found: list[Paragraph], subjects: Subjects) -> None:
        self.paragraphs = found
        self.counts = [paragraph.counts() for paragraph in found]
        self.vectors = [subjects.vector(counts) for counts in self.counts]
        self.holders: defaultdict[int, list[int]] = defaultdict(list)
        for place, vector in enumerate(self.vectors):
            for term in vector:
                self.holders[term].append(place)

    def total(self) -> Counts:
        total: Counter[int] = Counter()
        for counts in self.counts:
            total.update(counts)
        return total

    def closest(self, vector: Vector) -> tuple[float, int]:
        """The closest paragraph's score and place. Two short texts look alike on little evidence, so they need more."""
        shared: Counter[int] = Counter()
        for term in vector.keys() & self.holders.keys():
            shared.update(dict.fromkeys(self.holders[term], evidence_of(term)))
        scores = (
            (likeness(vector, self.vectors[place]) * min(1, number / _FULL_EVIDENCE), place)
            for place, number in shared.items()
            if number >= _FEWEST_SHARED
        )
        return max(scores, default=(0.0, 0))


class Neighbourhood:
    def __init__(self, snapshot: Snapshot, instructions: Iterable[Document]) -> None:
        """Reads no frontmatter, which would take most of a hook's time."""
        originals = (name for name in snapshot.documents if name not in snapshot.conflict_copies)
        own = {name: snapshot.documents[name] for name in originals if not name.startswith(GRAPH)}
        self.instructions = {document.name: document for document in instructions}
        self.documents = own | self.instructions
        self.subjects = Subjects(snapshot.folder, map(without_entries, self.documents.values()))
        self._pages: dict[str, _Page] = {}

    def of(self, document: Document, only: list[Paragraph] | None = None) -> list[Neighbour]:
        """One for each file, closest first. `only` is the part of the document to go by."""
        page = _Page(only or paragraphs(without_entries(document)), self.subjects)
        query = page.total()
        files = self.subjects.closest_files(query, document.name)
        names = dict.fromkeys([*islice(files, _FILES_READ), *self._always_loaded(query)])
        names.pop(document.name, None)
        found = (self._meeting(page, self._page(self.documents[name]), files.get(name, 0)) for name in names)
        return sorted(filter(None, found), key=lambda neighbour: -neighbour.closeness)

    def namesakes(self, document: Document, before: str) -> list[Neighbour]:
        """The memories whose name or description the document has newly taken, whatever they go on to say."""
        labels = {label for label in _labels(document) if label not in before}
        # Searching the text first saves finding the frontmatter of every file.
        holders = (one for one in self.documents.values() if any(label in one.text for label in labels))
        namesakes = (one for one in holders if one.name != document.name and labels & _labels(one))
        own = _opening(document)
        return [Neighbour(own, other, 1) for other in map(_opening, namesakes) if own and other]

    def has_many_subjects(self, name: str) -> bool:
        return name == INDEX or name in self.instructions

    def _always_loaded(self, query: Counts) -> list[str]:
        """These have many subjects, so as wholes they are close to none. They go by how much of the query they have."""
        vector = self.subjects.vector(query)

        def coverage(name: str) -> float:
            return sum(vector[term] for term in vector.keys() & self.subjects.counts[name].keys())

        index = [INDEX] if INDEX in self.documents else []
        return [*index, *heapq.nlargest(_INSTRUCTIONS_READ, self.instructions, key=coverage)]

    def _page(self, document: Document) -> _Page:
        if document.name not in self._pages:
            self._pages[document.name] = _Page(_statements(document), self.subjects)
        return self._pages[document.name]

    def _meeting(self, own: _Page, other: _Page, likeness_of_files: float) -> Neighbour | None:
        meetings = [(*other.closest(vector), place) for place, vector in enumerate(own.vectors)]
        score, other_place, own_place = max(meetings, default=(0.0, 0, 0))
        if not score:
            return None
        if self.has_many_subjects(other.paragraphs[other_place].document.name):
            likeness_of_files = max(likeness_of_files, score)  # its other subjects must not thin this one out
        return Neighbour(
            self._closest_sentence(own.paragraphs[own_place], other.vectors[other_place]),
            self._closest_sentence(other.paragraphs[other_place], own.vectors[own_place]),
            closeness=_PARAGRAPH_SHARE * score + (1 - _PARAGRAPH_SHARE) * likeness_of_files,
        )

    def _closest_sentence(self, paragraph: Paragraph, vector: Vector) -> Place:
        def shared_weight(sentence: Passage) -> float:
            return sum(vector.get(term, 0) for term in counts_of(paragraph.text_of(sentence)))

        return Place(paragraph.document, max(paragraph.sentences, key=shared_weight))


def on_the_subject(neighbours: list[Neighbour]) -> list[Neighbour]:
    """Every memory has neighbours, but one on a new subject has none that is close."""
    if all(one.closeness < SAME_SUBJECT for one in neighbours):
        return []
    return [one for one in neighbours if one.closeness >= _WORTH_A_LOOK]


def _labels(document: Document) -> set[str]:
    return set(_LABEL.findall(document.text, 0, body_start(document.text)))


def _statements(document: Document) -> list[Paragraph]:
    """Those of the body, which a description only sums up."""
    start = body_start(document.text)
    found = paragraphs(without_entries(document))
    return [paragraph for paragraph in found if paragraph.sentences[0].start >= start] or found


def _opening(document: Document) -> Place | None:
    return next((Place(document, paragraph.sentences[0]) for paragraph in _statements(document)), None)


def without_entries(document: Document) -> Document:
    """An index entry only stands for its file, which is compared itself. Prose in an index is a memory."""
    if not is_named_like_index(document.name):
        return document
    return only_lines(document, lambda line: not _LINKS_A_FILE.search(line, 0, _ENTRY_REACH))
