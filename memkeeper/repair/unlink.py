"""Take out the index entries of memories that leave, and turn links to them into text."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

from memkeeper.core.text import count
from memkeeper.markdown import marks
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import Link
from memkeeper.markdown.splices import Splice
from memkeeper.memory.document import Document
from memkeeper.memory.entries import plain
from memkeeper.memory.listing import entry_span, stands_alone
from memkeeper.memory.names import fold
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair.report import marker_line, quoted

MARK = marks.mark(marks.RETIRED)
CONTEXT = 40  # how much of the text before a link its marker keeps, to tell it from others of the same words


def unlink(
    plan: Plan, snapshot: Snapshot, document: Document, leaving: set[str], spellings: dict[str, str]
) -> Iterator[tuple[str, str]]:
    """Yields lines for the report, each with the memory that it concerns. Most are markers for `restore`.

    `spellings` resolves [[links]] to files that have left already.
    """
    rewrite = Rewrite(document)
    bare_names = set(document.scan.named_files)
    for link, target in snapshot.pointers(document):
        if link.wiki and not target:
            target = spellings.get(fold(link.target.partition("#")[0]), "")
        if target not in leaving or link.start < rewrite.position:
            continue
        if stands_alone(snapshot, document, link, leaving):
            entry = rewrite.take_out_entry(link)
            yield target, marker_line(kind="entry", memory=target, **entry)
            yield from ((target, line) for line in _kept_in_sight(plan, document, entry["text"]))
        elif not _is_marked(document.text, link, is_bare=link in bare_names):
            yield target, marker_line(kind="link", memory=target, **rewrite.turn_into_text(link, MARK))
    plan.edit(document, rewrite.splices)


def _is_marked(text: str, link: Link, is_bare: bool) -> bool:
    """A link that names its successor would still lead nowhere, and a bare name would not."""
    return marks.is_marked(text, link.end) if is_bare else text.startswith(MARK, link.end)


def _kept_in_sight(plan: Plan, index: Document, entry: str) -> list[str]:
    """An entry's further lines may say what its memory does not, and a marker is hidden from readers."""
    further = [line for line in entry.splitlines()[1:] if line.strip()]
    if further:
        plan.steps.append(f"Moved {count(len(further), 'line')} under its entry in {index.name} to the report")
    return [f"  - Under its entry in {plain(index.name)}: {quoted(line)}" for line in further]


class Rewrite:
    """One pass through a document. No step looks at all the text before it, so the time stays linear."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.splices: list[Splice] = []
        self.position = 0
        self._tail = ""  # the last of the rewritten text, up to `position`

    def take_out_entry(self, link: Link) -> dict[str, str]:
        start, end = entry_span(self.document, link)
        self._replace(start, end, "")
        _, next_line_end = self.document.line_span(end)
        return {
            "file": self.document.name,
            "text": self.document.quote(start, end),
            "above": self._line_above(start),
            "below": self.document.quote(end, next_line_end).rstrip("\r\n"),
            "heading": self._heading_above(start),
        }

    def turn_into_text(self, link: Link, mark: str) -> dict[str, str]:
        words = f"{link.label}: {link.target}" if link.is_definition else link.label or link.target
        now = words.strip() + mark
        was = self.document.text[link.start : link.end]
        context = self._replace(link.start, link.end, now)
        return {"file": self.document.name, "was": was, "now": now, "context": context}

    def _replace(self, start: int, end: int, new: str) -> str:
        """Returns the rewritten text just before it."""
        context = (self._tail + self._masked[self.position : start])[-CONTEXT:]
        self._tail = context + new
        self.position = end
        self.splices.append((start, end, new))
        return context

    @cached_property
    def _masked(self) -> str:
        """The end of a credential, cut off from its start, would not be recognised and hidden later."""
        characters = list(self.document.text)
        for start, end, _ in self.document.scan.secrets:
            characters[start:end] = "*" * (end - start)
        return "".join(characters)

    @cached_property
    def _body_start(self) -> int:
        return body_start(self.document.text)

    def _line_above(self, offset: int) -> str:
        """With the blank lines that follow it."""
        text = self.document.text
        start = offset
        while start > self._body_start:
            line_start, line_end = self.document.line_span(start - 1)
            start = max(line_start, self._body_start)
            if text[start:line_end].strip():
                break
        return self.document.quote(start, offset)

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        found = re.finditer(r"(?m)^#.*", self.document.text[self._body_start :])
        return [(self._body_start + match.start(), match[0].strip()) for match in found]

    def _heading_above(self, offset: int) -> str:
        place = bisect_left(self._headings, (offset, ""))
        if place == 0:
            return ""
        return self._headings[place - 1][1]
