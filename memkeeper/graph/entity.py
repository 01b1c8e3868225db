"""Read an entity file. People edit these by hand, so each part keeps its place in the text."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from memkeeper.markdown.blocks import lines
from memkeeper.markdown.frontmatter import Value, body_start, frontmatter
from memkeeper.markdown.inline import covers, markup
from memkeeper.memory.document import Document

STALE = " — stale, now: "
MAX_QID = 2_147_483_647
_BULLET = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
_CELL = re.compile(r"(?:\\.?|\[\[[^\[\]\n]{0,400}\]\]|[^|])*+")
_LINKED = re.compile(r"\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]")
_QID_AFTER = re.compile(r"(?:^([QPL]\d+)|(?<!\\)\(([QPL]\d+)\))$")
_RELATION = re.compile(r"((?:\\.|[^\[\\])+?):?\s*(\[\[[^\[\]]+\]\](?:\s*\(Q\d+\))?)")
_REVIEW = re.compile(r"(?im)^[-*+ \t]*review[_ -]after:[ \t]*[\"']?([^\s\"'#]*)")


def is_qid(text: str) -> bool:
    return bool(re.fullmatch(r"Q[1-9][0-9]{0,9}", text)) and int(text[1:]) <= MAX_QID


def read_date(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if len(text) == 10 else None
    except ValueError:
        return None


def unescaped(cell: str) -> str:
    return re.sub(r"\\([\\|\[\]`<(—])", r"\1", cell) if "\\" in cell else cell


class Term(NamedTuple):
    """An object as written: text, `[[link]]`, and either with `(Q42)` after it."""

    raw: str

    @property
    def link(self) -> str:
        linked = _LINKED.match(self.raw)
        return linked[1].strip() if linked else ""

    @property
    def qid(self) -> str:
        found = _QID_AFTER.search(self.raw)
        return (found[1] or found[2]) if found else ""

    @property
    def text(self) -> str:
        return unescaped(self.raw)

    @property
    def label(self) -> str:
        return self.link or unescaped(self.raw.removesuffix(f"({self.qid})").strip())

    @property
    def identity(self) -> str:
        """What makes two objects the same. An item's label can change while the fact holds."""
        return self.qid or self.text


class Fact(NamedTuple):
    start: int  # the line, without its bullet and its end
    end: int
    subject: str
    predicate: str
    object: Term
    source: str = ""
    verified: str = ""
    remark: str = ""  # what a person wrote after the date
    stale: str = ""  # the current value, once sync has found that this one no longer holds
    is_relation: bool = False


class Entity:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.name = document.stem  # the client rewrites `name`, so the file's own name is the key
        self.facts: list[Fact] = []
        self.malformed: list[tuple[int, str]] = []
        for section, start, line in _items(document.text):
            (self._read_fact if section == "facts" else self._read_relation)(start, line)

    @cached_property
    def _values(self) -> dict[str, Value]:
        header = frontmatter(self.document.text)
        return header.values if header else {}

    def value(self, key: str) -> str:
        value = self._values.get(key, "")
        return value if isinstance(value, str) and value not in ("null", "~") else ""

    @property
    def label(self) -> str:
        return self.value("label") or self.name

    @property
    def qid(self) -> str:
        return self.value("qid")

    @property
    def aliases(self) -> list[str]:
        value = self._values.get("aliases", [])
        return value if isinstance(value, list) else [part.strip(" \"'") for part in value.strip("[]").split(",")]

    @property
    def review_after(self) -> tuple[int, str]:
        """Its offset and its text, which is empty when there is none."""
        found = _REVIEW.search(self.document.text)
        return (found.start(1), found[1]) if found else (0, "")

    def _read_fact(self, start: int, line: str) -> None:
        text, _, stale = line.rpartition(STALE) if STALE in line else (line, "", "")
        cells = _cells(text.strip("|") if line.startswith("|") else text)
        if cells[0].lower() == "subject" or not text.strip("|-: "):  # the head of a table
            return
        if not 3 <= len(cells) <= 5 or not all(cells[:3]):
            self.malformed.append((start, "a fact reads subject | predicate | object | source | verified"))
            return
        subject, predicate, value, source, dated = [*cells, "", ""][:5]
        verified = dated.partition(" ")[0]
        parts = unescaped(subject), unescaped(predicate), Term(value), unescaped(source), verified
        self.facts.append(Fact(start, start + len(line), *parts, dated[len(verified) :], stale))

    def _read_relation(self, start: int, line: str) -> None:
        if relation := _RELATION.match(line[:1000]):
            predicate, target = unescaped(relation[1].strip()), Term(relation[2])
            self.facts.append(Fact(start, start + len(line), self.name, predicate, target, is_relation=True))
        else:
            self.malformed.append((start, "a relation reads predicate [[entity]]"))


def _cells(line: str) -> list[str]:
    cells, position = [], 0
    while position <= len(line) and (cell := _CELL.match(line, position)):
        cells.append(cell[0].strip())
        position = cell.end() + 1
    return cells


def section_name(line: str) -> str | None:
    """For a heading of the first or second level, its first word."""
    heading = re.match(r"\ufeff?##? +\W*(\w*)", line)
    return heading[1].lower() if heading else None


def _items(text: str) -> Iterator[tuple[str, int, str]]:
    """The items under Facts and Relations. Prose, code, comments and notes indented under an item are none."""
    first, section = body_start(text), ""
    found = markup(text, first) if "```" in text or "~~~" in text or "<!--" in text else None
    for start, line in lines(text, first):
        if found and (covers(found.code, start) or covers(found.comments, start)):
            continue
        if line[0] == "#":
            section = section if section_name(line) is None else section_name(line) or ""
        elif section in ("facts", "relations"):
            bullet = _BULLET.match(line)
            if (bullet and line[0] not in " \t") or line.count("|") > 3:
                offset = bullet.end() if bullet else len(line) - len(line.lstrip())
                yield section, start + offset, line[offset:].rstrip()
