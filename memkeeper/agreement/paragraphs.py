"""A document as paragraphs and list items: a sentence alone has too few words to show its subject."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from memkeeper.agreement.subjects import MAX_CHARACTERS, Counts, counts_of, without_label
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.memory.document import Document
from memkeeper.memory.passages import Passage

_HEADING = lazy_regex(r" {0,3}#{1,6} ")


class Paragraph(NamedTuple):
    document: Document
    sentences: list[Passage]

    def text_of(self, sentence: Passage) -> str:
        return without_label(self.document.text[sentence.start : sentence.end])

    def counts(self) -> Counts:
        """With the heading or the line that it stands under."""
        above = self.sentences[0].above[-1:]
        return counts_of("\n".join([*above, *map(self.text_of, self.sentences)]))


def paragraphs(document: Document) -> list[Paragraph]:
    """Headings are left out, as they state nothing."""
    passages = (passage for passage in document.passages if passage.end <= MAX_CHARACTERS)
    statements = (passage for passage in passages if not _HEADING.match(passage.opening))
    grouped = groupby(statements, lambda passage: (passage.opening, passage.above, passage.is_code))
    return [Paragraph(document, list(sentences)) for _, sentences in grouped]


def new_paragraphs(document: Document, before: str) -> list[Paragraph]:
    """Each with only those of its sentences that the earlier text did not have, however it was wrapped."""
    earlier = " ".join(before.split())
    found = []
    for paragraph in paragraphs(document):
        new = [one for one in paragraph.sentences if " ".join(paragraph.text_of(one).split()) not in earlier]
        if new:
            found.append(Paragraph(document, new))
    return found


def only_lines(document: Document, is_wanted: Callable[[str], bool]) -> Document:
    """The other lines are left empty, so that each keeps its number and a long index is quick to parse.

    Credentials are hidden first, as a label may be on a line that goes.
    """
    lines = (line if is_wanted(line) else "" for line in document.quote_whole().split("\n"))
    return Document(document.name, "\n".join(lines).rstrip("\n"), document.mtime)
