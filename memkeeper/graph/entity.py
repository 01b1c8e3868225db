"""Read an entity file. People edit these by hand, so each part keeps its place in the text."""

import re
from collections.abc import Iterator
from datetime import date
from functools import cached_property
from typing import NamedTuple

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.markdown.blocks import lines
from memkeeper.markdown.frontmatter import Value, body_start, frontmatter
from memkeeper.markdown.inline import Span, covers, markup
from memkeeper.memory.document import Document

STALE = " — stale, now: "
MAX_QID = 2_147_483_647
_BULLET = lazy_regex(r"\s*(?:[-*+]|\d+[.)])\s+")
_CELL = lazy_regex(r"(?:\\.?|\[\[[^\[\]\n]{0,400}\]\]|[^|])*+")
_LINKED = lazy_regex(r"\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]")
_QID_AFTER = lazy_regex(r"(?:^([QPL]\d+)|(?<!\\)\(([QPL]\d+)\))$")
_RELATION = lazy_regex(r"((?:\\.|[^\[\\])+?):?\s*(\[\[[^\[\]]+\]\](?:\s*\(Q\d+\))?)")
_REVIEW = lazy_regex(r"(?im)^[-*+ \t]*review[_ -]after:[ \t]*[\"']?([^\s\"'#]*)")


def is_qid(text: str) -> bool:
    if not re.fullmatch(r"Q[1-9][0-9]{0,9}", text):
        return False
    return int(text[1:]) <= MAX_QID


def read_date(text: str) -> date | None:
    if len(text) != len("YYYY-MM-DD"):  # fromisoformat takes other forms too
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        return None


def unescaped(cell: str) -> str:
    if "\\" not in cell:
        return cell
    return re.sub(r"\\([\\|\[\]`<(—])", r"\1", cell)


class Term(NamedTuple):
    """An object as written: text, `[[link]]`, and either with `(Q42)` after it."""

    raw: str

    @property
    def link(self) -> str:
        linked = _LINKED.match(self.raw)
        if not linked:
            return ""
        return linked[1].strip()

    @property
    def qid(self) -> str:
        found = _QID_AFTER.search(self.raw)
        if not found:
            return ""
        return found[1] or found[2]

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
            if section == "facts":
                self._read_fact(start, line)
            else:
                self._read_relation(start, line)

    @cached_property
    def _values(self) -> dict[str, Value]:
        header = frontmatter(self.document.text)
        if not header:
            return {}
        return header.values

    def value(self, key: str) -> str:
        value = self._values.get(key, "")
        if not isinstance(value, str) or value in ("null", "~"):
            return ""
        return value

    @property
    def label(self) -> str:
        return self.value("label") or self.name

    @property
    def qid(self) -> str:
        return self.value("qid")

    @property
    def aliases(self) -> list[str]:
        value = self._values.get("aliases", [])
        if isinstance(value, list):
            return value
        return [part.strip(" \"'") for part in value.strip("[]").split(",")]

    @property
    def review_after(self) -> tuple[int, str]:
        """Its offset and its text, which is empty when there is none."""
        found = _REVIEW.search(self.document.text)
        if not found:
            return 0, ""
        return found.start(1), found[1]

    def _read_fact(self, start: int, line: str) -> None:
        text = line
        stale = ""
        if STALE in line:
            text, _, stale = line.rpartition(STALE)
        if line.startswith("|"):
            text = text.strip("|")
        cells = _cells(text)
        is_table_head = cells[0].lower() == "subject" or not text.strip("|-: ")
        if is_table_head:
            return
        if not 3 <= len(cells) <= 5 or not all(cells[:3]):
            self.malformed.append((start, "a fact reads subject | predicate | object | source | verified"))
            return
        subject, predicate, value, source, dated = [*cells, "", ""][:5]
        verified = dated.partition(" ")[0]
        remark = dated[len(verified) :]
        subject, predicate, source = map(unescaped, (subject, predicate, source))
        fact = Fact(start, start + len(line), subject, predicate, Term(value), source, verified, remark, stale)
        self.facts.append(fact)

    def _read_relation(self, start: int, line: str) -> None:
        relation = _RELATION.match(line[:1000])
        if not relation:
            self.malformed.append((start, "a relation reads predicate [[entity]]"))
            return
        predicate = unescaped(relation[1].strip())
        self.facts.append(Fact(start, start + len(line), self.name, predicate, Term(relation[2]), is_relation=True))


def _cells(line: str) -> list[str]:
    cells = []
    position = 0
    while position <= len(line) and (cell := _CELL.match(line, position)):
        cells.append(cell[0].strip())
        position = cell.end() + 1
    return cells


def section_after(line: str, current: str) -> str:
    """A heading of the first or second level starts a section, which is named by its first word."""
    heading = re.match(r"##? +\W*(\w*)", line)
    if not heading:
        return current
    return heading[1].lower()


def _items(text: str) -> Iterator[tuple[str, int, str]]:
    """The items under Facts and Relations. Prose, code, comments and notes indented under an item are none."""
    first = body_start(text)
    hidden = _code_and_comments(text, first)
    section = ""
    for start, line in lines(text, first):
        if hidden and covers(hidden, start):
            continue
        if line[0] == "#":
            section = section_after(line, section)
        elif section in ("facts", "relations"):
            offset = _item_start(line)
            if offset is not None:
                yield section, start + offset, line[offset:].rstrip()


def _code_and_comments(text: str, start: int) -> list[Span]:
    if "```" not in text and "~~~" not in text and "<!--" not in text:  # the usual case, and scanning takes time
        return []
    found = markup(text, start)
    return sorted(found.code + found.comments)


def _item_start(line: str) -> int | None:
    """An item has a bullet at the margin, or enough cells to be a fact wherever it stands."""
    bullet = _BULLET.match(line)
    if bullet and line[0] not in " \t":
        return bullet.end()
    if line.count("|") <= 3:
        return None
    if bullet:
        return bullet.end()
    return len(line) - len(line.lstrip())
