"""Files that are a record of the past as a whole: by their name, their folder, or a notice at their top."""

import os
import re

from memkeeper.memory.document import Document

_DATED = r"20\d\d[-_]?[01]\d(?![a-z])"
_KINDS = r"changelog|history|journal|diary|post-?mortem|incident|archive|log|sessions?[-_]?\d+"
_CALLED = rf"(?:^|[-_])(?:{_KINDS})s?(?:[-_]\d|\.md)"
_SHELF = r"(?:^|/)_?(?:archived?s?|legacy|old|obsolete|deprecated|completed|done|history|journal|logs?|sessions)/"
_OVER = r"superseded|obsolete|outdated|deprecated|archived|legacy|historical|retired|replaced"
# "Legacy exports need a flag" is no notice, so the word has to stand as a label.
_NOTICE = rf"(?im)^[^\w\n-]*(?:status\W+)?(?:{_OVER})(?: (?:by|on|since|as of|20\d\d)\b| ?[\]:—–/(.*])"
_TOP = 400  # characters


def is_bygone(document: Document) -> bool:
    return is_log(document) or is_shelved(document)


def is_log(document: Document) -> bool:
    name = os.path.basename(document.name)
    return not name.startswith("MEMORY") and bool(re.search(f"(?i){_DATED}|{_CALLED}", name))


def is_shelved(document: Document) -> bool:
    """Its owner has put it aside, and says so."""
    if not os.path.isabs(document.name) and re.search(_SHELF, document.name, re.I):
        return True
    first_paragraphs = "\n".join(document.body[:_TOP].strip().split("\n\n")[:2])
    return bool(re.match(_NOTICE, document.value("description")) or re.search(_NOTICE, first_paragraphs))
