"""A memory's index lines and its description, and what an edit of the memory has left behind in them."""

from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.agreement.quantities import quantities, with_plain_quantities
from memkeeper.agreement.subjects import MAX_CHARACTERS, without_label
from memkeeper.core.credentials import HIDDEN, redact, redact_values, values_in
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.inline import Link
from memkeeper.markdown.marks import without_marks
from memkeeper.markdown.remarks import without_remarks
from memkeeper.memory.document import Document
from memkeeper.memory.passages import description_span
from memkeeper.memory.snapshot import Snapshot
from memkeeper.search.words import is_telling, pieces, stemmed, words

_CODE_SPAN = lazy_regex(r"`[^`\n]{1,200}`")
_LINK_TO_A_MEMORY = lazy_regex(r"\]\([^\s():]{1,250}\.md(?:#[^\s()]{0,250})?\)")
_PUNCTUATION = "`*_.,;:!?()[]\"'"
_LONGEST_SUMMARY = 2000  # characters
_SAME_SENTENCE = 0.5  # the share of their words that a sentence and its new wording have in common
_FEWEST_SHARED = 2  # phrases, for a sentence to be the one that a summary rests on


class Summary(NamedTuple):
    """A line that restates a memory."""

    document: Document  # an index, or the memory itself
    line: int
    statement: str  # without the link or the key

    @property
    def text(self) -> str:
        return self.document.line(self.line).strip()


def summaries(snapshot: Snapshot, indexes: list[Document], memories: list[Document]) -> dict[str, list[Summary]]:
    """By the name of the memory."""
    found: dict[str, list[Summary]] = {memory.name: [] for memory in memories}
    for index in indexes:
        for line, (link, target) in _entries(snapshot, index).items():
            if target in found and target != index.name:
                found[target].append(Summary(index, line, _statement(index, link, target)))
    for memory in memories:
        if span := description_span(memory.text):
            found[memory.name].append(Summary(memory, memory.line_number(span[0]), _description(memory)))
    return found


def _entries(snapshot: Snapshot, index: Document) -> dict[int, tuple[Link, str]]:
    """By line, the first link to a file of the folder. A later one is only a reference."""
    entries: dict[int, tuple[Link, str]] = {}
    for link, target in snapshot.pointers(index):
        if target in snapshot.documents:
            entries.setdefault(index.line_number(link.start), (link, target))
    return entries


def _statement(index: Document, link: Link, target: str) -> str:
    start, end = index.line_span(link.start)
    only_names_it = set(words(link.label)) <= set(words(target))
    title = "" if only_names_it else redact(link.label)
    return f"{index.quote(start, link.start)} {title} {index.quote(link.end, end)}"[:_LONGEST_SUMMARY]


def _description(memory: Document) -> str:
    span = description_span(memory.text)
    return without_label(memory.quote(*span)).strip()[:_LONGEST_SUMMARY] if span else ""


class Edit:
    """What a memory said in an earlier version, against what it says now."""

    def __init__(self, earlier: Document, now: Document) -> None:
        self._earlier = earlier
        self._now = now
        self._credentials = values_in(earlier.text[:MAX_CHARACTERS])
        self._had = self._searchable(_authors_words(earlier.body))
        self._has = self._searchable(_authors_words(now.body))
        if _description(earlier) != _description(now):  # one that was not touched may be left behind itself
            self._had += self._searchable(_description(earlier))
            self._has += self._searchable(_description(now))

    def quote(self, summary: Summary) -> str:
        """Its line, which may repeat a credential of the memory without the label."""
        return redact_values(summary.document.quote_line(summary.line), self._credentials).strip()

    def took_from(self, summary: Summary) -> list[str]:
        """The summary's phrases that the memory has lost, as they are written."""
        phrases = self._phrases(summary)
        lost = [key for key in phrases if key in self._had and key not in self._has]
        if self._is_ahead(phrases, len(lost)):
            return []
        whole = [key for key in lost if not any(key != other and key in other for other in lost)]
        return [phrases[key] for key in whole]

    def rewrote_basis_of(self, summary: Summary) -> bool:
        """Whether the sentence that the summary rests on is gone. "Never use X" still has every word of "use X"."""
        phrases = self._phrases(summary)

        def shared(sentence: str) -> int:
            searchable = self._searchable(sentence)
            return sum(key in searchable for key in phrases)

        basis = max(_sentences(self._earlier), key=shared, default="")
        if shared(basis) < _FEWEST_SHARED or self._is_ahead(phrases, 1):
            return False
        return self._searchable(_authors_words(basis)) not in self._has and not _has_reworded(self._now, basis)

    def _is_ahead(self, phrases: dict[str, str], lost: int) -> bool:
        """A summary with the memory's new words was corrected first, and may name the old ones to warn of them."""
        return sum(key in self._has and key not in self._had for key in phrases) >= lost

    def _phrases(self, summary: Summary) -> dict[str, str]:
        """`make deploy` is one phrase as well as two, even where only the memory puts it in backticks."""
        statement = self._redacted(summary.statement)
        stated = self._searchable(statement)
        spans = _CODE_SPAN.findall(f"{self._redacted(self._earlier.body)}\n{statement}")
        telling = [*filter(is_telling, pieces(statement)), *quantities(statement), *filter(words, spans)]
        phrases = {self._searchable(phrase): _without_punctuation(phrase) for phrase in telling}
        return {key: phrase for key, phrase in phrases.items() if key in stated}

    def _redacted(self, text: str) -> str:
        """Words are taken only from this. Once a password stands alone, nothing shows that it is one."""
        return redact_values(text[:MAX_CHARACTERS], self._credentials)

    def _searchable(self, text: str) -> str:
        """With a space at each end, so that `in` finds whole words."""
        return f" {stemmed(with_plain_quantities(self._redacted(text)))} "


def _without_punctuation(phrase: str) -> str:
    bare = phrase.strip(_PUNCTUATION)
    return HIDDEN if f"[{bare}]" == HIDDEN else bare


def _authors_words(body: str) -> str:
    """Without what repairs put in and take out again: remarks, marks, and the targets of links to memories."""
    return _LINK_TO_A_MEMORY.sub("]", without_marks(without_remarks(body[:MAX_CHARACTERS])))


def _sentences(memory: Document) -> Iterator[str]:
    """Of its body."""
    start = len(memory.text) - len(memory.body)
    return (memory.text[one.start : one.end] for one in memory.passages if start <= one.start < MAX_CHARACTERS)


def _has_reworded(memory: Document, sentence: str) -> bool:
    old = set(stemmed(sentence).split())
    candidates = (set(stemmed(candidate).split()) for candidate in _sentences(memory))
    return any(len(old & new) > _SAME_SENTENCE * len(old | new) for new in candidates)
