"""Saves that the lock refused. Their text is kept, and a session is told of them once the lock is free.

Each is a file that starts with the memory's name. It loses its ending `.waiting` when a session is told of it.
"""

import contextlib
import os
import time

from memkeeper.claude.events import Event, Note
from memkeeper.core import state, utf8
from memkeeper.core.credentials import redact_values, values_in
from memkeeper.core.text import DAY, one_line, printable
from memkeeper.lock import REFUSED, WAITING, refused_saves
from memkeeper.lock.record import current_caller, live_lock

_KEEP_SECONDS = 30 * DAY  # after it was told
_MOST_TOLD_AT_ONCE = 5


def keep(event: Event, folder: str, name: str, present_text: str) -> None:
    """Credentials are left out, those of the memory too. A further refusal for the same memory adds to the file."""
    path = _path(event, folder, name)
    text = printable(redact_values(_what_was_to_be_saved(event), values_in(present_text)))
    with contextlib.suppress(OSError):  # the refusal has to stand
        kept = utf8.read(path) if os.path.exists(path) else one_line(name)
        if f"\n\n{text}" not in kept:
            state.write_atomically(path, utf8.encode(f"{kept}\n\n{text}"))


def forget(event: Event, folder: str, name: str) -> None:
    """The session has come back to that memory by itself."""
    with contextlib.suppress(OSError):
        _mark_as_told(_path(event, folder, name))


def take_note(event: Event, folders: list[str], of_any_session: bool = False) -> Note:
    """The saves that can be made now. Each is told once."""
    if state.UNATTENDED in os.environ or event.text("agent_id"):  # either has a task of its own
        return Note()
    session = None if of_any_session else event.session
    return Note.joined([_take_note(event, folder, refused_saves(folder, session)) for folder in folders])


def _take_note(event: Event, folder: str, paths: list[str]) -> Note:
    if not paths or _is_locked_against(folder, event.session):
        return Note()
    _remove_old_texts(folder)
    saves = []
    for path in sorted(paths)[:_MOST_TOLD_AT_ONCE]:
        with contextlib.suppress(FileNotFoundError):  # another hook was quicker
            told = _mark_as_told(path)
            name = utf8.read(told).partition("\n")[0]
            saves.append(f"- {one_line(name, 150)}, whose text is kept in {one_line(told)}")
    if not saves:
        return Note()
    opening = f"memkeeper: the lock on {one_line(folder)} is free. While it was held, these saves were refused:"
    closing = "Read each memory as it is now, and save what is still true and missing, with its line in the index."
    return Note("\n".join([opening, *saves, closing]))


def _is_locked_against(folder: str, session: str) -> bool:
    lock = live_lock(folder, time.time())
    return lock is not None and not lock.belongs_to(current_caller(session))


def _what_was_to_be_saved(event: Event) -> str:
    if event.tool == "Write":
        return event.text("tool_input", "content")
    if event.tool == "Edit":
        old, new = event.text("tool_input", "old_string"), event.text("tool_input", "new_string")
        return f"In place of:\n{old}\n\nPut:\n{new}"
    return event.command or str(event.field("tool_input"))


def _path(event: Event, folder: str, name: str) -> str:
    return state.folder_state(folder, REFUSED, f"{state.path_key(event.session)}-{state.path_key(name)}{WAITING}")


def _mark_as_told(path: str) -> str:
    told = f"{path.removesuffix(WAITING)}-{time.time_ns()}.txt"
    os.rename(path, told)
    os.utime(told)
    return told


def _remove_old_texts(folder: str) -> None:
    with contextlib.suppress(OSError):
        for entry in list(os.scandir(state.folder_state(folder, REFUSED))):
            if not entry.name.endswith(WAITING) and entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
                os.unlink(entry.path)
