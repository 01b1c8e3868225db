"""A document's text as the kinds of claim read it, with the paths and identifiers that several of them start from."""

import re
from collections.abc import Iterator
from functools import cached_property

from memkeeper.claims.mentions import Mention, path_mentions
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import covers
from memkeeper.markdown.splices import spliced
from memkeeper.memory.document import Document
from memkeeper.memory.passages import description_span

_URL = lazy_regex(r"://[^\s`)>\]]*")
# Words of one lower-case part are English as often as code, so they count only where they are called.
_IDENTIFIER = lazy_regex(
    r"\b(?=\w*?(?:[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]|[A-Z]{2}[a-z]{3}))[A-Za-z_]\w{3,79}\b(?!-\w)(?<!-)", re.ASCII
)
_HUMP = lazy_regex(r"[A-Z_](?<=\w.)")
_CALL = lazy_regex(r"\b[A-Za-z_]\w{3,79}(?=\()", re.ASCII)


class Page:
    def __init__(self, document: Document, dropped_names: frozenset[str] = frozenset()) -> None:
        """`dropped_names` are packages and modules that the project has had. No shape tells those from other words."""
        self.document = document
        self.markup = document.markup
        self.dropped_names = dropped_names
        self.text = spliced(document.text, [(start, end, " " * (end - start)) for start, end in self._silent_spans()])
        # To look for a cue before running a pattern. İ is the one letter that grows longer in lower case.
        self.lower = self.text.replace("İ", "I").lower()

    def _silent_spans(self) -> Iterator[tuple[int, int]]:
        """What claims nothing: most of the frontmatter, comments, credentials, URLs and links to other memories."""
        document = self.document
        header_end = body_start(document.text)
        start, end = description_span(document.text) or (header_end, header_end)
        yield 0, start
        yield end, header_end
        yield from self.markup.comments
        yield from ((start, end) for start, end, _ in document.scan.secrets)
        for link in document.scan.links:
            if link.wiki:
                yield link.start, link.end
            elif document.scan.is_index:  # an index's links have rules of their own
                is_own_label = link.target.endswith(link.label.strip("`"))
                is_inline = link.start < link.target_start < link.end
                yield link.target_start if is_inline and not is_own_label else link.start, link.end
        if "://" in document.text:
            yield from (match.span() for match in _URL.finditer(document.text))

    def is_quoted(self, offset: int) -> bool:
        return covers(self.markup.spans, offset) or self.is_fenced(offset)

    def is_fenced(self, offset: int) -> bool:
        return covers(self.markup.code, offset)

    @cached_property
    def paths(self) -> list[Mention]:
        return path_mentions(self.text)

    @cached_property
    def identifiers(self) -> list[Mention]:
        found = {}
        if _HUMP.search(self.text):  # many times quicker, and most prose has none
            found = {match.start(): match[0] for match in _IDENTIFIER.finditer(self.text)}
        for start, end in self.markup.spans:
            if "(" in self.text[start:end]:
                found |= {match.start(): match[0] for match in _CALL.finditer(self.text, start, end)}
        if not found:
            return []
        in_paths = [(path.start, path.end) for path in self.paths]
        mentions = [Mention(start, name) for start, name in sorted(found.items()) if not covers(in_paths, start)]
        return [mention for mention in mentions if not _is_random(mention.text)]


def _is_random(word: str) -> bool:
    """An id changes case every letter or two, and a name once to a word."""
    if len(word) < 12 or "_" in word:
        return False
    return len(re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", word)) * 2.6 > len(word)
