"""At the start, with every memory judged: word the notes that a Read of each would bring."""

import os

from memkeeper.claims.verdicts import Judgement
from memkeeper.memory.document import Document
from memkeeper.moments import prepared_notes
from memkeeper.moments.briefing import Start
from memkeeper.moments.limits import NOTE_CHARACTERS
from memkeeper.moments.memory_file import MemoryFile, is_checked
from memkeeper.moments.prepared_notes import Basis, ReadNote, version_of
from memkeeper.moments.reading import note_on


def prepare_read_notes(start: Start) -> None:
    scope = start.scope
    judge, judgements = scope.judge, scope.judgements
    if not judge or not judge.stamp:  # without git, nothing tells cheaply that the project is unchanged
        return
    notes = {}
    for name, document in scope.snapshot.documents.items():
        judgement = judgements.get(name)
        if judgement is not None and _is_final(document, judgement):
            notes[name] = version_of(document.text, document.mtime), _note(start, document, judgement)
    prepared_notes.save(start.folders, Basis(judge.stamp, judge.project.probes, start.choices), notes)


def _is_final(document: Document, judgement: Judgement) -> bool:
    """Whether a Read would come to the same judgement."""
    is_whole = len(document.text) <= NOTE_CHARACTERS
    return is_checked(document.name) and is_whole and all(gap.lasts for gap in judgement.gaps)


def _note(start: Start, document: Document, judgement: Judgement) -> ReadNote:
    scope = start.scope
    if "read" in scope.config.silenced or not judgement.verdicts:
        return ReadNote()
    folder = os.path.realpath(start.folders.memory)
    return note_on(MemoryFile(start.event, start.folders, folder, document, scope.judge), judgement)
