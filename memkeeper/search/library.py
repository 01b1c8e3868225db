"""Rank memories for a query, with SQLite's FTS5. The index is made in memory each time, so it is never stale."""

import contextlib
import os
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from memkeeper.core.credentials import redact
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import one_line
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document, is_named_like_index
from memkeeper.memory.snapshot import GRAPH, Snapshot, is_retired, read_document
from memkeeper.search.words import is_telling, pieces, stemmed

MAX_TERMS = 100
_RANK = "bm25(files, 4, 2, 1)"  # a word counts most in the name, then in the description
_LINE_LENGTH = 160
# The text is stored as its stems, so SQLite only has to split it at spaces.
_TABLE = "CREATE VIRTUAL TABLE files USING fts5(name, description, body, content='', tokenize='ascii')"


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
        phrases = _phrases(query)
        ranked = self._ranked(phrases)
        hits = (_best_line(file, phrases) for file in ranked)
        return list(islice((hit for hit in hits if not _only_lists(hit, ranked)), limit))

    def _ranked(self, phrases: list[str]) -> list[_File]:
        """By how many of the phrases a file has, then by BM25. An index or a retired file comes after its equals."""
        matched: Counter[int] = Counter()
        cost: defaultdict[int, float] = defaultdict(float)  # FTS5 gives a better match a lower number
        with contextlib.closing(sqlite3.connect(":memory:")) as database:
            self._fill(database)
            select = f"SELECT rowid, {_RANK} FROM files WHERE files MATCH ?"
            for phrase in phrases:
                for number, rank in database.execute(select, (f'"{phrase}"',)):
                    matched[number] += 1
                    cost[number] += rank

        def order(number: int) -> tuple[int, bool, float, bool]:
            name = self._files[number].name
            return -matched[number], is_named_like_index(name), cost[number], is_retired(name)

        return [self._files[number] for number in sorted(matched, key=order)]

    def _fill(self, database: sqlite3.Connection) -> None:
        try:
            database.execute(_TABLE)
        except sqlite3.OperationalError as error:
            hint = "Install memkeeper with a Python whose SQLite has FTS5."
            raise MemkeeperError(f"This Python's SQLite cannot search: {error}.", hint) from None
        rows = ((number, *map(stemmed, _columns(file))) for number, file in enumerate(self._files))
        database.executemany("INSERT INTO files (rowid, name, description, body) VALUES (?, ?, ?, ?)", rows)


def _columns(file: _File) -> tuple[str, str, str]:
    """The keys of the frontmatter are left out, or `description` would match every memory."""
    start = body_start(file.text)
    values = re.sub(r"(?m)^[ \t]*(?:type:.*|[\w-]+:)", "", file.text[:start])
    stem = file.name.rpartition("/")[2].removesuffix(".md")
    return stem, values, file.text[start:]


def _phrases(query: str) -> list[str]:
    """The runs of stems to look for. `src/tax.py` is one run. Stop words count only where there is nothing else."""
    parts = pieces(query)
    telling = [part for part in parts if is_telling(part)]
    phrases = list(dict.fromkeys(stemmed(part) for part in telling or parts))
    if len(phrases) > MAX_TERMS:
        raise MemkeeperError(f"The query has more than {MAX_TERMS} words, which is the limit.")
    return [phrase for phrase in phrases if phrase]


def _phrases_in(text: str, phrases: list[str]) -> int:
    padded = f" {stemmed(text)} "
    return sum(f" {phrase} " in padded for phrase in phrases)


def _best_line(file: _File, phrases: list[str]) -> Hit:
    """The line with the most phrases. Of equals the first in the body, which says more than the frontmatter."""
    lines = file.text.split("\n")
    first_of_body = file.text.count("\n", 0, body_start(file.text))

    def merit(place: int) -> tuple[int, bool, bool]:
        return _phrases_in(lines[place], phrases), bool(lines[place].strip()), place >= first_of_body

    best = max(range(len(lines)), key=merit)
    return Hit(file.folder, file.name, is_retired(file.name), best + 1, _excerpt(lines[best], phrases))


def _excerpt(line: str, phrases: list[str]) -> str:
    """A long line is cut down to the part with the first match."""
    text = one_line(line)
    if len(text) <= _LINE_LENGTH:
        return text
    step = _LINE_LENGTH // 4
    starts = range(0, len(text), step)
    start = next((start for start in starts if _phrases_in(text[start : start + 3 * step], phrases)), 0)
    if start > 0:
        text = "…" + text[start:]
    return one_line(text, _LINE_LENGTH)


def _only_lists(hit: Hit, found: list[_File]) -> bool:
    """Whether the hit is the index entry of a memory that was found itself."""
    entry = re.match(r"[-*+] \[.*?\]\((.+?)\)", hit.text)
    if not entry or not is_named_like_index(hit.file):
        return False
    return any(file.folder == hit.folder and file.name == entry[1] for file in found)
