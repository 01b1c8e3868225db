"""After a Read: the fast path. Until the project changes, the note on a memory is as the start prepared it."""

from memkeeper.claude.events import Event, Note, Reply, reply_with
from memkeeper.claude.session_folders import SessionFolders, name_in
from memkeeper.history.reads import note_read
from memkeeper.moments import prepared_notes, told
from memkeeper.moments.limits import NOTE_SECONDS
from memkeeper.moments.steps import notes_in_time


def after_read(event: Event) -> Reply | None:
    folders = SessionFolders(event)
    folder = event.file.endswith(".md") and folders.memory_holding(event.file)
    if not folder:  # a folder may only be called "memory"
        return None
    name = name_in(folder, event.file)
    note_read(folder, name)
    steps = [lambda name: _note(event, folders, folder, name)]
    if_late = f"a memory was not checked, as that took over {NOTE_SECONDS} seconds."
    return reply_with(event, notes_in_time(event, steps, name, NOTE_SECONDS, if_late))


def _note(event: Event, folders: SessionFolders, folder: str, name: str) -> Note | None:
    note = prepared_notes.find(folders, folder, name)
    if note is None:
        from memkeeper.moments.reading import judge_and_word

        note = judge_and_word(event, folders, folder, name)
    return Note(note.text) if told.tell(event, note.topic, set(note.keys)) else None
