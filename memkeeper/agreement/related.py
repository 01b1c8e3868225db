"""A memory's closest passages elsewhere, each with whether it is the newer of the two."""

from typing import NamedTuple

from memkeeper.agreement.neighbours import SAME_SUBJECT, Neighbourhood, Place
from memkeeper.claims.judge import Judge
from memkeeper.claims.origins import written_by_its_dates
from memkeeper.memory.document import Document
from memkeeper.project.gaps import NoAnswer

SHORTLIST = 5


class Related(NamedTuple):
    own: Place
    other: Place
    is_close: bool
    is_newer: bool | None  # the other. None where the dates cannot tell

    def as_json(self) -> dict[str, object]:
        other = self.other
        return {"file": other.document.name, "line": other.line, "newer": self.is_newer, "own_line": self.own.line}


def related(document: Document, neighbourhood: Neighbourhood, judge: Judge | None) -> list[Related]:
    """Closest first."""
    found = []
    for own, other, closeness in neighbourhood.of(document)[:SHORTLIST]:
        own_time, other_time = _written(own, judge), _written(other, judge)
        is_newer = None if own_time == other_time else other_time > own_time
        found.append(Related(own, other, closeness >= SAME_SUBJECT, is_newer))
    return found


def _written(place: Place, judge: Judge | None) -> float:
    """Of the sentence, since a file's date is only that of its latest edit."""
    if not judge:
        return written_by_its_dates(place.document)
    sentence = place.document.text[place.passage.start : place.passage.end]
    try:
        return judge.inquiry(place.document).origins.first_known(sentence)
    except NoAnswer:
        return written_by_its_dates(place.document)
