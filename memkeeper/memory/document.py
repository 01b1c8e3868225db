"""One markdown file: its text, its lines and links, and what is scanned from it."""

import posixpath
import re
import zlib
from bisect import bisect_right
from functools import cached_property
from urllib.parse import unquote

from memkeeper.core import credentials
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import Link, Markup, markup
from memkeeper.markdown.remarks import Remarks
from memkeeper.memory.passages import Passage, passages
from memkeeper.memory.scanning import ENTRY_OPENING, Scan, scan

_BARE_HOST = r"www\.|localhost\b|[\w.-]+\.(?:com|org|net|io|dev|ai|app|internal|local)(?:[:/]|$)"
_ENTRY_OPENING = lazy_regex(ENTRY_OPENING)
_HOOK_FOLLOWS = lazy_regex(r"[*_]*(?:\s+[—–-]+\s|:\s)")  # which tells an entry without a bullet from prose


class Document:
    def __init__(self, name: str, text: str, mtime: float) -> None:
        self.name = name  # relative to the memory folder, with "/"; absolute for a file outside it
        self.text = text  # with its line ends as they are on disk
        self.mtime = mtime

    @cached_property
    def scan(self) -> Scan:
        return scan(self.name, self.text, self.markup, is_named_like_index(self.name))

    @cached_property
    def markup(self) -> Markup:
        return markup(self.text, body_start(self.text))

    @cached_property
    def passages(self) -> list[Passage]:
        return passages(self.text)

    @cached_property
    def remarks(self) -> Remarks:
        return Remarks(self.text)

    @cached_property
    def as_authored(self) -> "Document":
        """The document without the remarks that repairs have added."""
        if not self.remarks:
            return self
        return Document(self.name, self.remarks.authors_text, self.mtime)

    def passage_at(self, offset: int) -> Passage:
        """Text that is in no passage, such as the rest of a comment's line, stands as a line by itself."""
        place = bisect_right(self.passages, offset, key=lambda passage: passage.start)
        if place and offset < self.passages[place - 1].end:
            return self.passages[place - 1]
        return Passage(*self.line_span(offset), "", ())

    @cached_property
    def identity(self) -> tuple[str, int, int, int]:
        """By content, so that an edit which keeps size and mtime is seen."""
        data = self.text.encode()
        return self.name, len(data), zlib.crc32(data), zlib.adler32(data)

    @property
    def checksum(self) -> int:
        return self.identity[2]

    def skim(self, characters: int) -> None:
        """Cut the text to the whole lines within that length. Hooks do this to save time, and never write it back."""
        if len(self.text) > characters:
            self.text = self.text[: self.text.rfind("\n", 0, characters) + 1]

    @property
    def stem(self) -> str:
        return self.name.rpartition("/")[2].removesuffix(".md")

    @property
    def body(self) -> str:
        return self.text[body_start(self.text) :]

    @property
    def newline(self) -> str:
        """The line end at the end of the file: the client can leave an LF header on a CRLF body."""
        if "\r" in self.text and "\n" not in self.text:
            return "\r"
        return "\r\n" if self.text[: self.text.rfind("\n") + 1].endswith("\r\n") else "\n"

    def with_own_line_ends(self, text: str) -> str:
        """Text that is to be added to it."""
        return re.sub(r"\r?\n", self.newline, text)

    def value(self, key: str) -> str:
        return (self.scan.values or {}).get(key, "")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer(self.newline[-1], self.text))]

    def line_number(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line(self, number: int) -> str:
        if not 0 < number <= len(self._line_starts):
            return ""
        start, end = self.line_span(self._line_starts[number - 1])
        return self.text[start:end].rstrip("\r\n")

    def line_span(self, offset: int) -> tuple[int, int]:
        """The line that holds the offset, with its line end."""
        number, starts = self.line_number(offset), self._line_starts
        return starts[number - 1], starts[number] if number < len(starts) else len(self.text)

    def quote(self, start: int, end: int) -> str:
        """A part of the text, to be shown. Its credentials are hidden, though their labels may lie outside it."""
        return credentials.redact_part(self.text, self.found_credentials, start, end)

    def quote_line(self, number: int) -> str:
        if not 0 < number <= len(self._line_starts):
            return ""
        return self.quote(*self.line_span(self._line_starts[number - 1])).rstrip("\r\n")

    def quote_whole(self) -> str:
        return self.quote(0, len(self.text))

    def quote_body(self) -> str:
        return self.quote(body_start(self.text), len(self.text))

    @cached_property
    def found_credentials(self) -> list[credentials.Found]:
        """Searching a long index is slow. A scan that is at hand has them all, unless a line vouches for one."""
        if "scan" in vars(self) and credentials.VOUCHER not in self.text:
            return sorted(self.scan.secrets)
        return sorted(credentials.find(self.text))

    def entry_marker(self, link: Link) -> str | None:
        """The indent and bullet of the list item, table row or line that the link opens. None if it opens none."""
        start, end = self.line_span(link.start)
        opening = _ENTRY_OPENING.fullmatch(self.text, start, link.start)
        if not opening or link.is_definition:
            return None
        is_entry = opening["bullet"] or _HOOK_FOLLOWS.match(self.text, link.end, end)
        return opening["marker"] if is_entry else None

    def is_entry(self, link: Link) -> bool:
        return self.entry_marker(link) is not None

    def target(self, link: Link) -> str:
        """The file that a markdown link points at, named as documents are; empty for a URL or an anchor."""
        target = link.target.partition("#")[0]
        if ":" in target and re.match(r"[A-Za-z][\w+.-]+:(?!\d)", target):
            return ""
        if not target.endswith(".md") and re.match(_BARE_HOST, target):
            return ""
        if "%" in target or "\\" in target or ":" in target:
            target = re.sub(r"\\([!-/:-@\[-`{-~])|:\d+$", lambda match: match[1] or "", target)
            target = unquote(target, errors="surrogateescape").replace("\\", "/").replace("\0", "")
        return self.sibling(target) if target else ""

    def sibling(self, path: str) -> str:
        if "/" not in path and "/" not in self.name:
            return path
        base = "" if path.startswith("~/") else posixpath.dirname(self.name)
        return posixpath.normpath(posixpath.join(base, path))


def is_named_like_index(name: str) -> bool:
    return bool(re.search(r"(?:^|/)MEMORY[^/]*$|(?i:(?:^|[-_/])index\.md$)", name))
