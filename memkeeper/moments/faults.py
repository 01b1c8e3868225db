"""What becomes of a fault in a hook: `doctor` shows it, and the session goes on."""

import contextlib
import traceback

from memkeeper.claude.events import Event, Note
from memkeeper.core.command_line import command
from memkeeper.core.state import state_path, write_atomically
from memkeeper.core.text import one_line, printable

ERROR_LOG = "last-hook-error.log"


def report(event: Event, error: Exception) -> Note:
    """Only a session's start is worth interrupting with it."""
    with contextlib.suppress(OSError):
        write_atomically(state_path(ERROR_LOG), printable("".join(traceback.format_exception(error))).encode())
    if event.name != "SessionStart":
        return Note()
    return Note(for_person=f"memkeeper: a hook failed: {one_line(str(error), 200)} Run: {command('doctor')}")
