"""The lines of MEMORY.md that the client cuts off, newest first."""

from typing import NamedTuple

from memkeeper.claims.origins import written_by_its_dates
from memkeeper.claude.index_load import visible_lines
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import INDEX, Snapshot


class CutLine(NamedTuple):
    written: float
    number: int
    text: str  # with the indented lines below it
    heading: str


def cut_lines(snapshot: Snapshot, whole_index: Document, first_cut: int) -> list[CutLine]:
    """A line is as new as the file that it names. Lines are appended, so any other is as new as the one above it."""
    dates = _dates_by_line(snapshot)
    found: list[CutLine] = []
    written, heading = 0.0, ""
    for number, line in visible_lines(whole_index.quote_whole()):
        written = dates.get(number, written)
        if line.startswith("#"):
            heading = "" if line.startswith("# ") else line.strip("# \r")  # the title says nothing of any one line
        elif number < first_cut or not line.strip():
            continue
        elif found and line[0].isspace() and number not in dates:
            found[-1] = found[-1]._replace(text=found[-1].text + line)
        else:
            found.append(CutLine(written, number, line, heading))
    return sorted(found, reverse=True)


def _dates_by_line(snapshot: Snapshot) -> dict[int, float]:
    index = snapshot.documents[INDEX]
    named = ((link, snapshot.documents.get(target)) for link, target in reversed(snapshot.pointers(index)))
    return {index.line_number(link.start): written_by_its_dates(memory) for link, memory in named if memory}
