"""Files that are a record of the past as a whole: by their name, their folder, or how they open."""

import os
import re

from memkeeper.memory.document import Document

DATE = (
    r"(?<!\d)20\d\d[-/_.]?[01]\d[-/_.]?[0-3]\d(?!\d)|20\d\d ?[年년]|\b\d\d?[./]\d\d?[./]20\d\d\b"
    r"|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?(?: \d\d?,?)? 20\d\d"
)
_STILL_CURRENT = r"(?i)\b(?:current(?:ly)?|last updated|updated|verified|since)\b"
_FINISHED = r"\b(?:DONE|COMPLETED?|SHIPPED|CLOSED|FIXED|RESOLVED|MERGED)\b|[-_](?:done|completed?|shipped|fix(?:es)?)$"
_MONTH = r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sep|oct|nov|dec)(?:\w*ber)?"
_DATED = rf"20\d\d[-_]?[01]\d(?![a-z])|(?:^|[-_])(?:{_MONTH})[-_]?\d"
_KINDS = r"changelog|history|journal|diary|post-?mortem|retrospective|incident|archive|log|sessions?[-_]?(?:\d+|log\w*)"
_CALLED = rf"(?:^|[-_])(?:{_KINDS})s?(?:[-_]\d|\.md)"
_SHELF = (
    r"(?:^|/)_?(?:archived?s?|legacy|old|obsolete|deprecated|completed|done|drafts?|history|journal|logs?|sessions)/"
)
_OVER = r"superseded|obsolete|outdated|deprecated|archived|legacy|historical|retired|replaced"
# "Legacy exports need a flag" is no notice, so the word has to stand as a label.
_NOTICE = rf"(?im)^[^\w\n-]*(?:status\W+)?(?:{_OVER})(?: (?:by|on|since|as of|20\d\d)\b| ?[\]:—–/(.*])"
_TOP = 400  # characters
_LONG = 1200  # bytes, so that Chinese counts as much as English. In a shorter memory each name carries weight.


def is_bygone(document: Document) -> bool:
    return is_log(document) or is_shelved(document)


def is_log(document: Document) -> bool:
    return is_named_like_log(document.name)


def is_named_like_log(path: str) -> bool:
    name = os.path.basename(path)
    return not name.startswith("MEMORY") and bool(re.search(f"(?i){_DATED}|{_CALLED}", name))


def is_shelved(document: Document) -> bool:
    """Its owner has put it aside, and says so."""
    if not os.path.isabs(document.name) and re.search(_SHELF, document.name, re.I):
        return True
    first_paragraphs = "\n".join(document.body[:_TOP].strip().split("\n\n")[:2])
    return bool(re.match(_NOTICE, document.value("description")) or re.search(_NOTICE, first_paragraphs))


def is_account(document: Document) -> bool:
    """A long memory about one day's or one finished task's work. Only a reader can tell which names still matter."""
    if len(document.body.encode()) < _LONG or os.path.isabs(document.name) or document.scan.is_index:
        return False
    description = document.value("description")
    if re.search(_FINISHED, description) or re.search(_FINISHED, document.stem):
        return True
    return any(map(tells_of_a_day, [description, *document.body[:_TOP].split("\n")]))


def is_chronicle(document: Document) -> bool:
    """A record of any sort, and a long one."""
    return is_account(document) or (is_bygone(document) and len(document.body.encode()) >= _LONG)


def tells_of_a_day(line: str) -> bool:
    """It has a date, other than the date on which it was last brought up to date."""
    return bool(re.search(DATE, line)) and not re.search(_STILL_CURRENT, line)
