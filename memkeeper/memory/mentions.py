"""Where a document names a memory without linking to it: "then follow deploy.md"."""

import re
from collections.abc import Iterator

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import Link, covers, span_around
from memkeeper.markdown.remarks import find_remarks
from memkeeper.memory.document import Document
from memkeeper.memory.passages import description_span
from memkeeper.memory.snapshot import Snapshot

_IN_A_PATH = r"A-Za-z0-9_~./\\@À-ɏ-"  # and no Chinese or Japanese, which put no space around a name
_LEAD = lazy_regex(rf"[{_IN_A_PATH}]*\Z")
_GOES_ON = rf"\.*+[{_IN_A_PATH}]"  # a full stop alone ends the sentence, and the name
_LONGEST_LEAD = 500


def mentions(snapshot: Snapshot, document: Document, memory: Document) -> Iterator[Link]:
    """In prose and in the description. The target of each is the name as written, with any folders before it."""
    text = document.text
    if memory.stem not in text:
        return
    links = [(link.start, link.end) for link in document.markup.links]
    remarks = [(remark.start, remark.end) for remark in find_remarks(text)]
    taken = [links, remarks, document.markup.code, document.markup.comments]
    for match in re.finditer(rf"{re.escape(memory.stem)}(?:\.md)?+(?!{_GOES_ON})", text):
        lead = _LEAD.search(text, max(0, match.start() - _LONGEST_LEAD), match.start())
        assert lead
        start, end = lead.start(), match.end()
        written = text[start:end]
        is_free = not any(covers(spans, start) for spans in taken)
        if is_free and _is_prose(document, start, end) and _means(snapshot, document, written, memory):
            yield Link(start, end, written, written, start)


def _is_prose(document: Document, start: int, end: int) -> bool:
    """A code span that holds more than the name is a command."""
    if start < body_start(document.text):
        first, last = description_span(document.text) or (0, 0)
        return first < start < last
    return span_around(document.markup.spans, start) in (None, (start, end))


def _means(snapshot: Snapshot, document: Document, written: str, memory: Document) -> bool:
    if not written.endswith(".md"):
        return written == memory.stem and bool(re.search("[-_]", written))  # one word alone is only a word
    path = written.removeprefix("memory/")
    beside = snapshot.local_name(document.sibling(path))
    return memory.name == (beside if beside in snapshot.documents else path)
