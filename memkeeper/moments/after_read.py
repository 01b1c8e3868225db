"""After a Read: the fast path. A file in a folder that is only called "memory" is no memory."""

from memkeeper.claude.events import Event, Reply
from memkeeper.claude.session_folders import SessionFolders


def after_read(event: Event) -> Reply | None:
    folders = SessionFolders(event)
    folder = event.file.endswith(".md") and folders.memory_holding(event.file)
    if not folder:
        return None
    from memkeeper.moments.reading import note_on_read

    return note_on_read(event, folders, folder)
