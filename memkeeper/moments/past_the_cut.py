"""At a session's start: the newest of the index lines that the client did not load."""

import os
from collections.abc import Iterator

from memkeeper.agreement.cut_lines import CutLine, cut_lines
from memkeeper.claude.events import Note
from memkeeper.core.text import count, one_line, units
from memkeeper.memory.snapshot import INDEX, read_document, use_cached_credentials
from memkeeper.moments import told
from memkeeper.moments.briefing import Start

_ROOM = 3400  # for the lines. The start's other notes share the client's cap
_LONGEST_LINE = 500
_OPENING = (
    "memkeeper: MEMORY.md was cut off when it was loaded. These lines of it came after the cut, newest first. "
    "They are memory like the rest, and may correct lines that did load."
)


def lines_past_the_cut(start: Start) -> Note | None:
    scope = start.scope
    first_cut = scope.index_load.first_cut_line
    if not first_cut or scope.is_imported(INDEX):
        return None
    # The scope has only the start of a very large index, and the newest lines are at its end.
    whole = read_document(INDEX, os.path.join(scope.snapshot.folder, INDEX))
    use_cached_credentials(scope.snapshot.folder, whole)
    lines = cut_lines(scope.snapshot, whole, first_cut)
    fitting = {told.key_of(line): line for line in _fitting(lines)}
    news = told.tell(start.event, "past the cut", set(fitting))
    is_resumed = start.event.text("source") == "resume"  # the model still has what it was told
    delivered = [line for key, line in fitting.items() if key in news or not is_resumed]
    if not delivered:
        return None
    older = len({(line.text, line.heading) for line in lines}) - len(fitting)
    if older > 0:
        delivered.append(f"The file has {count(older, 'older line')} more, from line {first_cut} on.")
    return Note("\n".join([_OPENING, *delivered]))


def _shown(line: CutLine) -> str:
    text = one_line(line.text, _LONGEST_LINE)
    return f'{text} (under "{one_line(line.heading, 60)}")' if line.heading else text


def _fitting(lines: list[CutLine]) -> Iterator[str]:
    """Only those that are shown are worded, which is slow."""
    size = 0
    for line in map(_shown, lines):
        size += units(line) + 1
        if size > _ROOM:
            return
        yield line
