"""Run a hook so that no fault of ours can stop a tool call or a session."""

import json
import os
import sys

from memkeeper.claude.events import Event, Reply

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Callable

ERROR_LOG = "last-hook-error.log"
# Not the tool calls, where every import counts. Stop covers a session that was open before the install.
_ATTENDANCE_EVENTS = ("SessionStart", "Stop")


def run(answer: "Callable[[Event], Reply | None]") -> None:
    try:
        event = Event(sys.stdin.buffer.read())
    except (ValueError, OSError, RecursionError):
        return
    try:
        if event.name in _ATTENDANCE_EVENTS:
            _attend(event.session)
        reply = answer(event)
    except Exception as error:
        reply = _report(event, error)
    if reply:
        sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace"))
        sys.stdout.flush()
    os._exit(0)  # tearing the interpreter down would take a tenth of the guard's time


def _attend(session: str) -> None:
    """After a session's first hook this is one look at the disk, which spares each Stop an import."""
    from memkeeper.core.state import state_path

    if not os.path.exists(state_path("sessions", session)):
        from memkeeper.claude import attendance

        attendance.note(session)


def _report(event: Event, error: Exception) -> Reply | None:
    """Keep the traceback for `doctor`. Only a session start is worth interrupting with it."""
    import contextlib
    import traceback

    from memkeeper.core.launcher import command
    from memkeeper.core.state import state_path, write_atomically
    from memkeeper.core.text import one_line, printable

    with contextlib.suppress(OSError):
        write_atomically(state_path(ERROR_LOG), printable(traceback.format_exc()).encode())
    if event.name != "SessionStart":
        return None
    return {"systemMessage": f"memkeeper: a hook failed: {one_line(str(error), 200)} Run: {command('doctor')}"}
