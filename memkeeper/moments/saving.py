"""After a save of a memory, by whatever tool: a claim that is false as written, and what it may disagree with."""

import contextlib
from typing import NamedTuple

from memkeeper.claims.recording import record
from memkeeper.claims.standing import Lead
from memkeeper.claude.events import Note
from memkeeper.core.errors import Refused
from memkeeper.moments import arming, notes, told
from memkeeper.moments.agreeing import note_on_neighbours, note_on_summaries
from memkeeper.moments.call import Call
from memkeeper.moments.memory_file import MemoryFile, open_memory
from memkeeper.moments.recording import Change
from memkeeper.moments.stand_ins import find_stand_in
from memkeeper.moments.steps import notes_of


class Save(NamedTuple):
    memory: MemoryFile
    before: str  # the file's text. It is empty for a new file
    after: str


def notes_on_save(call: Call, change: Change) -> list[Note]:
    memory = open_memory(call.event, call.folders, change.folder, change.name)
    if not memory or "save" in memory.config.silenced:
        return []
    return notes_of(call.event, STEPS, Save(memory, change.before, change.after))


def _date_new_text(save: Save) -> None:
    """Now, as the same turn may go on to change the code that it cites."""
    memory = save.memory
    if memory.is_about_project:
        with contextlib.suppress(OSError, Refused):  # the checkpoint tries again
            record(memory.folder, memory.folders.launch, [memory.document], seconds=1, is_whole_folder=False)


def _dropped_text(save: Save) -> Note | None:
    found = find_stand_in(save.before, save.after)
    if not found:
        return None
    line, gone = found
    memory = save.memory
    return Note(
        f"memkeeper: that save dropped {gone:,} lines of {notes.quoted(memory.document.name)}, and line {line} only "
        "stands in for them. Later sessions get nothing but what the file says. Write those lines out again, and take "
        f"the stand-in out. `memkeeper diff` shows them, given the number of the change from: {memory.command('log')}"
    )


def _second_look(save: Save) -> Note | None:
    memory = save.memory
    found = _false_claims(save)
    if not found:
        return None
    opening = f"memkeeper: {notes.quoted(memory.document.name)} is saved, but needs a second look."
    bullets = notes.bullets(found, memory.command("review"))
    return Note("\n".join([opening, *bullets, "Correct it now, while you know what you meant.", notes.IS_DATA]))


def _false_claims(save: Save) -> list[str]:
    """Only in the sentences that this save wrote. The others were reported when the file was read."""
    memory, document = save.memory, save.memory.document
    earlier = save.before.replace("\r\n", "\n")
    false = []
    for verdict in memory.judgement().verdicts:
        passage = document.passage_at(verdict.claim.start)
        is_new = document.text[passage.start : passage.end].strip().replace("\r\n", "\n") not in earlier
        is_dismissed = memory.config.dismisses(verdict.rule, document.name, verdict.claim.subject)
        if is_new and verdict.is_false_as_written and not is_dismissed:
            false.append(Lead(document.line_number(verdict.claim.start), verdict))
    news = told.tell(memory.event, f"saved {memory.path}", {lead.verdict.key for lead in false})
    return notes.lead_notes([lead for lead in false if lead.verdict.key in news])


def _summaries(save: Save) -> Note | None:
    return note_on_summaries(save.memory, save.before)


def _neighbours(save: Save) -> Note | None:
    return note_on_neighbours(save.memory, save.before)


def _arm_rule(save: Save) -> Note | None:
    memory = save.memory
    if "triggers" in memory.config.silenced or not memory.is_about_project:
        return None
    return arming.note_on_memory(memory.event, memory.folders, memory.document, save.before)


# Each step gets the `Save`, and may return a `Note`: a paragraph for Claude, and a line for the person.
STEPS = [_date_new_text, _dropped_text, _second_look, _arm_rule, _summaries, _neighbours]
