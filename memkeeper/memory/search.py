"""Rank memories for a query, with SQLite's FTS5. The index is made in memory each time, so it is never stale."""

import contextlib
import os
import re
import sqlite3
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.core.credentials import redact
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import one_line
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document, is_named_like_index
from memkeeper.memory.snapshot import GRAPH, Snapshot, is_retired, read_document

MAX_TERMS = 100
_TOKENIZER = "porter unicode61 remove_diacritics 2"
_RANK = "bm25(files, 4, 2, 1)"  # a word counts most in the name, then in the description
_LINE_LENGTH = 160
# Scripts that put no space around a word: Thai, Lao, kana, Han and Hangul. Each character is indexed as a word.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003134f"
_FILLER_WORDS = (
    "a about an and are as at be by did do does for from how i in is it know of on or our that the this to "
    "was we what when where which who why with"
)


class Hit(NamedTuple):
    folder: str
    file: str
    retired: bool
    line: int
    text: str  # the line that matches best


class _File(NamedTuple):
    folder: str
    name: str
    text: str  # with credentials hidden, so that none can be found or shown


class Library:
    """The live and retired files of some folders."""

    def __init__(self, folders: list[str]) -> None:
        self.unreadable: dict[str, str] = {}  # why, by path
        self._files = [
            _File(folder, document.name, redact(document.text))
            for folder in folders
            for document in self._documents(folder)
        ]

    def _documents(self, folder: str) -> Iterator[Document]:
        try:
            snapshot = Snapshot.read(folder)
        except (OSError, MemkeeperError) as error:
            self.unreadable[folder] = str(error)
            return
        self.unreadable |= {os.path.join(folder, name): why for name, why in snapshot.faults.items()}
        yield from (document for name, document in snapshot.documents.items() if name != f"{GRAPH}INDEX.md")
        for name in snapshot.retired:
            path = os.path.join(folder, name)
            try:
                yield read_document(name, path)
            except (OSError, MemkeeperError) as error:
                self.unreadable[path] = str(error)

    def search(self, query: str, limit: int) -> list[Hit]:
        """Best first."""
        terms = _terms(query)
        with contextlib.closing(sqlite3.connect(":memory:")) as database:
            ranked = self._ranked(database, terms)
            hits = []
            for file in ranked:
                hit = _best_line(database, file, terms)
                if not _only_lists(hit, ranked):
                    hits.append(hit)
                if len(hits) == limit:
                    break
        return hits

    def _ranked(self, database: sqlite3.Connection, terms: list[str]) -> list[_File]:
        """By how many of the terms a file has, then by BM25. An index comes after its equals, as does the retired."""
        _create_table(database, "files", "name, description, body, content=''")
        rows = ((number, *map(_indexed, _columns(file))) for number, file in enumerate(self._files))
        database.executemany("INSERT INTO files (rowid, name, description, body) VALUES (?, ?, ?, ?)", rows)
        matched: Counter[int] = Counter()
        cost: defaultdict[int, float] = defaultdict(float)  # FTS5 gives a better match a lower number
        for term in terms:
            for number, rank in database.execute(f"SELECT rowid, {_RANK} FROM files WHERE files MATCH ?", (term,)):
                matched[number] += 1
                cost[number] += rank

        def order(number: int) -> tuple[int, bool, float, bool]:
            name = self._files[number].name
            return -matched[number], is_named_like_index(name), cost[number], is_retired(name)

        return [self._files[number] for number in sorted(matched, key=order)]


def _create_table(database: sqlite3.Connection, name: str, columns: str) -> None:
    try:
        database.execute(f"CREATE VIRTUAL TABLE {name} USING fts5({columns}, tokenize='{_TOKENIZER}')")
    except sqlite3.OperationalError as error:
        hint = "Install memkeeper with a Python whose SQLite is 3.27 or later and has FTS5."
        raise MemkeeperError(f"This Python's SQLite cannot search: {error}.", hint) from None


def _columns(file: _File) -> tuple[str, str, str]:
    """The keys of the frontmatter are left out, or `description` would match every memory."""
    start = body_start(file.text)
    values = re.sub(r"(?m)^[ \t]*(?:type:.*|[\w-]+:)", "", file.text[:start])
    stem = file.name.rpartition("/")[2].removesuffix(".md")
    return stem.encode(errors="replace").decode(), values, file.text[start:]


def _indexed(text: str) -> str:
    if text.isascii():
        return text
    normal = unicodedata.normalize("NFKC", text)
    return re.sub(f"[{_UNSPACED}]+", lambda run: f" {' '.join(run[0])} ", normal)


def _terms(query: str) -> list[str]:
    """Each as a quoted phrase, so that nothing in the query is taken for FTS5's own syntax."""
    normal = unicodedata.normalize("NFKC", query.encode(errors="replace").decode()).lower()
    words: list[str] = []
    for unspaced, spaced in re.findall(rf'([{_UNSPACED}]+)|([^\s"\0{_UNSPACED}]+)', normal):
        if spaced:
            words.append(spaced)
        else:  # there is no telling where its words end, so each pair of neighbours is a term
            words += [" ".join(unspaced[place : place + 2]) for place in range(max(1, len(unspaced) - 1))]
    fillers = set(_FILLER_WORDS.split())
    telling = [word for word in words if word.strip("?.,!") not in fillers]
    terms = list(dict.fromkeys(telling or words))
    if len(terms) > MAX_TERMS:
        raise MemkeeperError(f"The query has more than {MAX_TERMS} words, which is the limit.")
    return [f'"{term}"' for term in terms]


def _best_line(database: sqlite3.Connection, file: _File, terms: list[str]) -> Hit:
    """The line with the most terms. Of equals the first in the body, which says more than the frontmatter."""
    lines = file.text.split("\n")
    first_of_body = file.text.count("\n", 0, body_start(file.text))
    _create_table(database, "lines", "text")
    database.executemany("INSERT INTO lines (rowid, text) VALUES (?, ?)", enumerate(map(_indexed, lines)))
    matched: Counter[int] = Counter()
    for term in terms:
        matched.update(place for (place,) in database.execute("SELECT rowid FROM lines WHERE lines MATCH ?", (term,)))
    if matched:
        best = min(matched, key=lambda place: (-matched[place], place < first_of_body, place))
        text = _around(lines[best], _first_match(database, best, terms))
    else:  # only its name matches
        best = next((place for place in range(first_of_body, len(lines)) if lines[place].strip()), 0)
        text = one_line(lines[best], _LINE_LENGTH)
    database.execute("DROP TABLE lines")
    return Hit(file.folder, file.name, is_retired(file.name), best + 1, text)


def _first_match(database: sqlite3.Connection, place: int, terms: list[str]) -> str:
    """As the line spells it."""
    select = "SELECT highlight(lines, 0, char(2), char(3)) FROM lines WHERE lines MATCH ? AND rowid = ?"
    (marked,) = database.execute(select, (" OR ".join(terms), place)).fetchone()
    match: str = marked.partition("\2")[2].partition("\3")[0]
    return re.sub(f" (?=[{_UNSPACED}])", "", match)


def _around(line: str, match: str) -> str:
    """A long line is cut down to the part with the match."""
    text = one_line(line)
    start = text.find(match) - _LINE_LENGTH // 3
    if len(text) > _LINE_LENGTH and start > 0:
        text = "…" + text[start:]
    return one_line(text, _LINE_LENGTH)


def _only_lists(hit: Hit, found: list[_File]) -> bool:
    """Whether the hit is the index entry of a memory that was found itself."""
    entry = re.match(r"[-*+] \[.*?\]\((.+?)\)", hit.text)
    if not entry or not is_named_like_index(hit.file):
        return False
    return any(file.folder == hit.folder and file.name == entry[1] for file in found)
