"""The checkpoint's part in keeping the ledger of origins. With nothing changed it loads none of that machinery."""

import os

from memkeeper.claude.events import Event
from memkeeper.claude.folders import memory_dir
from memkeeper.core.state import folder_state
from memkeeper.history.watch import SEEN, history_path

_CAUGHT_UP = "origins.mark"


def note_origins(event: Event) -> None:
    """Runs after the history's step. The session's end has too little time, and its last turn has been seen."""
    if event.name == "SessionEnd":
        return
    folder = memory_dir(event.launch)
    try:
        changed = os.stat(history_path(folder, SEEN)).st_mtime_ns
    except OSError:  # memory is switched off, or there is none yet
        return
    mark = folder_state(folder, _CAUGHT_UP)
    if not os.path.exists(mark) or os.stat(mark).st_mtime_ns != changed or _has_lost_ledger(event, folder):
        _catch_up(event, folder, mark, changed)


def _has_lost_ledger(event: Event, folder: str) -> bool:
    return event.name == "SessionStart" and not os.path.exists(folder_state(folder, "origins.json"))


def _catch_up(event: Event, folder: str, mark: str, changed: int) -> None:
    from memkeeper.claude.budget import OutOfTime, within
    from memkeeper.core.errors import Refused
    from memkeeper.core.state import write_atomically
    from memkeeper.moments.limits import LEDGER_SECONDS, session_launch

    try:
        is_done = within(LEDGER_SECONDS, lambda: _record(folder, session_launch(event), LEDGER_SECONDS / 2))
    except (OutOfTime, Refused):  # the next checkpoint goes on; until then, those passages go by their files' dates
        return
    if is_done:
        write_atomically(mark, b"", durable=False)
        os.utime(mark, ns=(changed, changed))


def _record(folder: str, launch: str, seconds: float) -> bool:
    from memkeeper.claims.recording import record
    from memkeeper.claude.instructions import instructions
    from memkeeper.memory.document import Document
    from memkeeper.memory.snapshot import GRAPH, Snapshot
    from memkeeper.moments.limits import MAX_CHARACTERS

    documents = [document for name, document in Snapshot.read(folder).documents.items() if not name.startswith(GRAPH)]
    for item in instructions(launch):
        if item.text and item.path.endswith(".md"):
            documents.append(Document(item.path, item.text, os.path.getmtime(item.path)))
    for document in documents:
        document.skim(MAX_CHARACTERS)
    return record(folder, launch, documents, seconds)
