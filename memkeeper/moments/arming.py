"""After a rule is saved: ask for its triggers if it has none, and try the ones that it has."""

import os

from memkeeper.claude.events import Event, Note
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core.config import config_or_defaults
from memkeeper.core.paths import is_inside
from memkeeper.core.text import one_line, some
from memkeeper.memory.document import Document
from memkeeper.moments import notes, told
from memkeeper.moments.limits import NOTE_PROJECT_SECONDS
from memkeeper.project.project import Project
from memkeeper.triggers.checking import Trial
from memkeeper.triggers.request import request_for
from memkeeper.triggers.rules import document_at, is_feedback
from memkeeper.triggers.sources import rule_folders
from memkeeper.triggers.syntax import Declaration, declaration_in


def note_on_memory(event: Event, folders: SessionFolders, document: Document, before: str) -> Note | None:
    if declaration := declaration_in(document.text):
        return _note_on_triggers(event, folders, document, declaration, before)
    if is_feedback(document) and told.tell(event, "asked for triggers", {told.key_of(document.name)}):
        return Note(request_for(notes.quoted(document.name)))
    return None


def note_on_rule_file(event: Event, folders: SessionFolders) -> Note | None:
    """A rule file needs no triggers, so none are asked for."""
    path = os.path.realpath(event.file)
    if not any(is_inside(path, os.path.realpath(folder)) for folder in rule_folders(folders.launch)):
        return None
    document = document_at(path)
    declaration = document and declaration_in(document.text)
    if not document or not declaration or "triggers" in config_or_defaults(folders.memory).silenced:
        return None
    return _note_on_triggers(event, folders, document, declaration, event.text("tool_response", "originalFile"))


def _note_on_triggers(
    event: Event, folders: SessionFolders, document: Document, declaration: Declaration, before: str
) -> Note | None:
    earlier = declaration_in(before) or Declaration(0, [], [])
    if (earlier.triggers, earlier.mistakes) == (declaration.triggers, declaration.mistakes):
        return None
    name = os.path.basename(document.name)
    trial = Trial(Project(folders.checkout, NOTE_PROJECT_SECONDS))
    faults = [*trial.breakages(declaration), *trial.excesses(declaration)]
    is_for_every_project = os.path.isabs(document.name) and not is_inside(document.name, folders.checkout)
    if not is_for_every_project:
        faults += trial.idle_globs(declaration)
    return Note(_request_to_mend(name, faults), _line_for_person(name, declaration, earlier))


def _request_to_mend(name: str, faults: list[str]) -> str:
    if not faults:
        return ""
    bullets = [f"- {one_line(fault, 400)}" for fault in faults[: notes.MAX_LINES]]
    return "\n".join([f"memkeeper: the triggers of {notes.quoted(name)} need a second look.", *bullets])


def _line_for_person(name: str, declaration: Declaration, earlier: Declaration) -> str:
    armed = [str(trigger) for trigger in declaration.triggers]
    if not armed or armed == [str(trigger) for trigger in earlier.triggers]:
        return ""
    return f"memkeeper: the rule in {one_line(name)} is armed ({some(armed, 2)})"
