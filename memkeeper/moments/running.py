"""Run a hook so that no fault of ours can stop a tool call or a session."""

import json
import os
import sys

from memkeeper.claude import attendance
from memkeeper.claude.events import Event, Note, Reply, reply_with

TYPE_CHECKING = False  # a fast path cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Callable

# Not the tool calls, where every step counts. Stop covers a session that was open before the install.
_ATTENDANCE_EVENTS = ("SessionStart", "Stop")


def run(answer: "Callable[[Event], Reply | None]") -> None:
    try:
        event = Event(sys.stdin.buffer.read())
    except (ValueError, OSError, RecursionError):
        return
    try:
        if event.name in _ATTENDANCE_EVENTS:
            attendance.note(event.session)
        reply = answer(event)
    except Exception as error:
        reply = reply_with(event, [report_fault(event, error)])
    if reply:
        sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace"))
        sys.stdout.flush()
    os._exit(0)  # tearing the interpreter down would take a tenth of a fast path's time


def report_fault(event: Event, error: Exception) -> Note:
    from memkeeper.moments.faults import report  # a hook that works does not pay for `traceback`

    return report(event, error)
