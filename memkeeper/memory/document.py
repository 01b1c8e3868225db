"""One markdown file, and everything that the rules read from it."""

import posixpath
import re
from bisect import bisect_right
from functools import cached_property
from typing import Any, NamedTuple

from memkeeper.markdown.frontmatter import Field, body_start
from memkeeper.markdown.records import Link, Mention

_BARE_HOST = r"www\.|localhost\b|[\w.-]+\.(?:com|org|net|io|dev|ai|app|internal|local)(?:[:/]|$)"
BULLET = r"[ \t]*(?:[-*+]|\d{1,9}[.)]|\|)[ \t]*(?:\*\*|__)?(?=[\[`])"


class Scan(NamedTuple):
    """Depends on the file's name and text alone, so it can be cached."""

    values: dict[str, str] | None  # name, description and type; None without frontmatter
    fields: list[Field]
    yaml_error: str
    links: list[Link]
    mentions: list[Mention]
    secrets: list[tuple[int, int, str]]
    is_index: bool
    named_files: list[Link]  # in an index: file names that are not links

    def pack(self) -> tuple[Any, ...]:
        """As plain tuples, which marshal can store."""
        rows = ([tuple(row) for row in table] for table in (self.fields, self.links, self.mentions, self.named_files))
        return (self.values, self.yaml_error, self.secrets, self.is_index, *rows)

    @classmethod
    def unpack(cls, packed: tuple[Any, ...]) -> "Scan":
        values, error, secrets, is_index, fields, links, mentions, named = packed
        rows = [*map(Link._make, links)], [*map(Mention._make, mentions)]
        return cls(values, [*map(Field._make, fields)], error, *rows, secrets, is_index, [*map(Link._make, named)])


class Document:
    def __init__(self, name: str, text: str, mtime: float) -> None:
        self.name = name  # relative to the memory folder, with "/"; absolute for a file outside it
        self.text = text  # exactly as on disk: BOM and line ends included
        self.mtime = mtime

    @cached_property
    def scan(self) -> Scan:
        from memkeeper.memory.scanning import scan  # not needed when the scan is cached

        return scan(self.name, self.text)

    @property
    def stem(self) -> str:
        return self.name.rpartition("/")[2].removesuffix(".md")

    @property
    def body(self) -> str:
        return self.text[body_start(self.text) :]

    @property
    def newline(self) -> str:
        """The line end at the end of the file: the client can leave an LF header on a CRLF body."""
        return "\r\n" if self.text[: self.text.rfind("\n") + 1].endswith("\r\n") else "\n"

    @property
    def is_readme(self) -> bool:
        """Teams that commit the folder explain it to people in a README.md, which is not meant to be recalled."""
        return self.name == "README.md" and self.scan.values is None

    def value(self, key: str) -> str:
        return (self.scan.values or {}).get(key, "")

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def line_number(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def line_span(self, offset: int) -> tuple[int, int]:
        """The line that holds the offset, with its line end."""
        number, starts = self.line_number(offset), self._line_starts
        return starts[number - 1], starts[number] if number < len(starts) else len(self.text)

    def is_entry(self, link: Link) -> bool:
        """Whether the link opens a list item or a table row."""
        bullet = re.compile(BULLET).match(self.text, self.line_span(link.start)[0] or body_start(self.text))
        return bool(bullet and bullet.end() == link.start)

    def target(self, link: Link) -> str:
        """The file that a markdown link points at, named as documents are; empty for a URL or an anchor."""
        target = link.target.partition("#")[0]
        if ":" in target and re.match(r"[A-Za-z][\w+.-]+:(?!\d)", target):
            return ""
        if not target.endswith(".md") and re.match(_BARE_HOST, target):
            return ""
        if "%" in target or "\\" in target or ":" in target:
            from urllib.parse import unquote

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
