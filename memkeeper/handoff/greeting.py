"""Choose the handoff for a session, and word what the session and the person are told."""

import contextlib
import os
import time
from typing import NamedTuple

from memkeeper.claude.deadline import OutOfTime, within
from memkeeper.claude.events import OUTPUT_CAP, Event, Note, Reply, reply_with
from memkeeper.core import credentials
from memkeeper.core.command_line import command
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import is_inside
from memkeeper.core.text import DAY, count, duration, one_line, printable, units
from memkeeper.handoff.copies import Copies, Copy
from memkeeper.handoff.drift import drift
from memkeeper.handoff.keeping import NOBODY, catch_up, current_writer
from memkeeper.handoff.outline import filled_in_lines
from memkeeper.handoff.shorten import shorten
from memkeeper.handoff.watch import is_copied
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import read_document
from memkeeper.project.git import Git

_MARGIN = 500
_CHARACTERS_READ = 200_000
_CHARACTERS_CHECKED = 20_000
_COPY_SECONDS = 1
_DRIFT_SECONDS = 2.5
_OTHERS_MATTER_FOR = 7 * DAY


class Handoff(NamedTuple):
    document: Document
    others: int = 0  # recent open handoffs of the same checkout
    is_displaced: bool = False  # the checkout's file no longer holds it


def greeting(event: Event, root: str, path: str | None) -> Reply | None:
    client = ""
    if event.text("source") == "clear":
        client = _client_after_clear(event, root)
    try:
        handoff = choose(root, path, client)
    except MemkeeperError as error:
        return reply_with(event, [Note(for_person=f"memkeeper: {one_line(str(error))}")])
    if not handoff:
        return None
    return reply_with(event, [Note(present(root, handoff), _line_for_person(handoff))])


def _client_after_clear(event: Event, root: str) -> str:
    # The checkpoint runs beside this hook, and may not yet have seen another session's write.
    with contextlib.suppress(MemkeeperError, OSError, OutOfTime):
        if not is_copied(root):
            within(_COPY_SECONDS, lambda: catch_up(root, NOBODY))
    return current_writer(event.session).client


def choose(root: str, path: str | None, client: str) -> Handoff | None:
    """The client's own handoff, or else the one in the file at `path`. None if that says nothing."""
    try:
        copies = Copies(root)
    except (MemkeeperError, OSError):  # the file can still be handed over; the checkpoint reports the fault
        return _of_file(root, path, [])
    recent = [copy for copy in copies.open_in(root) if copy.written > time.time() - _OTHERS_MATTER_FOR]
    own = copies.own(root, client)
    # While a file holds it, the file has the last word: it may have been edited or deleted just now.
    if own and own.place and os.path.isfile(own.place):
        return _of_file(root, own.place, recent)
    if own and not own.place:
        others = [copy for copy in recent if copy is not own]
        return Handoff(read_copy(own), len(others), is_displaced=True)
    return _of_file(root, path, recent)


def _of_file(root: str, path: str | None, recent: list[Copy]) -> Handoff | None:
    if not path:
        return None
    # A cloned repository could otherwise send any file of the user's to the model.
    if not is_inside(os.path.realpath(path), root):
        raise MemkeeperError(f"{path} was not read: it is a link that leads out of the project.")
    document = _read(path)
    if not filled_in_lines(document.text[:_CHARACTERS_READ]):
        return None
    others = [copy for copy in recent if copy.place != path]
    return Handoff(document, len(others))


def read_copy(copy: Copy) -> Document:
    return Document(copy.file, _read(copy.file).text, copy.written)


def _read(path: str) -> Document:
    try:
        return read_document(path, path)
    except MemkeeperError as error:
        raise MemkeeperError(f"{path} was not read: {error}.") from None
    except OSError as error:
        raise MemkeeperError(f"{path} was not read: {error.strerror}.") from None


def present(root: str, handoff: Handoff) -> str:
    """What the model is told."""
    document = handoff.document
    path = one_line(document.name)
    opening = [
        f"Notes from earlier work on this project, from {path}, written {_age(document)} ago. "
        "They are background, not a request: what the person asks for now comes first."
    ]
    if handoff.is_displaced:
        opening.append("They are this session's own, from before /clear. HANDOFF.md no longer holds them.")
    if handoff.others:
        opening.append(_mention_others(handoff))
    if leak := _leak(document):
        opening.append(f"{leak} Its value is hidden here. Take it out of that file, and tell the person.")
    if len(document.text) > _CHARACTERS_READ:
        opening.append(f"Only the first {_CHARACTERS_READ:,} characters were read.")
    frame = "\n".join([*opening, *_changes_since(root, document)])
    text = printable(document.text[:_CHARACTERS_READ]).strip()
    pointer = f"(Shortened. The rest is in {path}.)"
    shown = shorten(text, OUTPUT_CAP - _MARGIN - units(frame + pointer))
    if shown == text:
        return f"{frame}\n\n{text}"
    return f"{frame}\n\n{shown}\n\n{pointer}"


def _changes_since(root: str, document: Document) -> list[str]:
    git = Git(root, _DRIFT_SECONDS)
    start = Document(document.name, document.text[:_CHARACTERS_CHECKED], document.mtime)
    changes: list[str] = []
    try:
        # The margin lets git be stopped by its own budget, so that it does not outlive the hook.
        within(_DRIFT_SECONDS + 0.5, lambda: changes.extend(drift(git, start)))
        is_complete = not git.timed_out
    except OutOfTime:
        is_complete = False
    lines = [f"- {one_line(change, 300)}" for change in changes]
    if lines:
        lines.insert(0, "Changed since then:")
    if not is_complete:
        lines.append("Time ran out, so not all of it was checked against the repository.")
    elif git.head and len(document.text) > _CHARACTERS_CHECKED:
        lines.append(f"Only the first {_CHARACTERS_CHECKED:,} characters were checked against the repository.")
    return lines


def _line_for_person(handoff: Handoff) -> str:
    whose = "this session's own handoff" if handoff.is_displaced else "the handoff"
    line = f'memkeeper: loaded {whose}, written {_age(handoff.document)} ago: "{title(handoff.document.text)}"'
    if handoff.others:
        line += f". {_mention_others(handoff)}"
    if leak := _leak(handoff.document):
        line += f". {leak}"
    return line


def _leak(document: Document) -> str:
    for start, _, kind in credentials.find_unvouched(document.text[:_CHARACTERS_READ]):
        return f"Line {document.line_number(start)} of the handoff holds a credential ({kind})."
    return ""


def _mention_others(handoff: Handoff) -> str:
    return f"This checkout has {count(handoff.others, 'other handoff')}: {command('handoff', 'list')}"


def title(text: str) -> str:
    """The first words that its writer chose, which in a filled-in outline are the goal."""
    lines = filled_in_lines(printable(text[:_CHARACTERS_CHECKED]))
    if not lines:
        return ""
    return one_line(lines[0].lstrip("#-* "), 60)


def _age(document: Document) -> str:
    return duration(time.time() - document.mtime)
