"""A rule in its own words, as Claude or the person is shown it. Credentials are hidden."""

import os
import re

from memkeeper.core.text import first_units, one_line, printable, some, units
from memkeeper.memory.document import Document
from memkeeper.triggers.rules import document_at

_ROOM = 7000  # of the client's 10,000 units, for all the rules of one reply
_LONGEST = 2000  # characters of one rule
_MOST_RULES = 12  # that are quoted. Any others are only named
_TITLE = r"(?m)^#{1,6} .*"


def quoted_rules(paths: list[str]) -> str:
    by_real_path = {os.path.realpath(path): path for path in paths}
    every = list(by_real_path.values())
    shown, others = every[:_MOST_RULES], every[_MOST_RULES:]
    quotes = [_quoted(path, min(_LONGEST, _ROOM // len(shown))) for path in shown]
    if others:
        quotes.append(f"Read these rules too: {some(map(os.path.basename, others), 10)}.")
    return "\n\n".join(quotes)


def _quoted(path: str, room: int) -> str:
    document = document_at(path)
    opening = f"{one_line(path, 300)} says:"
    if not document:  # it has gone since it was looked at
        return opening
    words = printable(document.body).strip() or one_line(document.value("description"))
    quote = "\n".join(f"> {line}" for line in words.splitlines() if line.strip())
    room -= units(opening)
    if units(quote) > room:
        quote = f"{first_units(quote, room)}… (the rest is in the file)"
    return f"{opening}\n{quote}"


def first_paragraph(document: Document, limit: int) -> str:
    """On one line. One that ends in a colon brings along what it leads into."""
    body = document.quote_body()
    paragraphs = [text.strip() for text in re.split(r"\n\s*\n", re.sub(_TITLE, "", body)) if text.strip()]
    if not paragraphs:
        return one_line(document.value("description") or body.lstrip("#\r\n "), limit)
    leads_on = paragraphs[0].rstrip("*_").endswith((":", "："))
    return one_line(" ".join(paragraphs[: 2 if leads_on else 1]), limit)
