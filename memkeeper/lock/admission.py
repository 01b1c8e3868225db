"""Whether a session may write to a memory folder now, and the lease that a large change takes."""

import contextlib
import time

from memkeeper.claude.events import Event, Reply, denial
from memkeeper.core.command_line import command
from memkeeper.core.text import one_line
from memkeeper.lock import transitions, turns
from memkeeper.lock.record import Lock, current_caller, live_lock

SMALL_SAVE = 3  # files in one turn: a memory or two, and the index
_LEASE_REASON = "it is reworking several memories at once"
_SHELL_RULE = (
    " Until then, a shell command that names the folder or runs inside it has to be a plain read:"
    " cat, ls, grep and their like, with no redirect to a file."
)
_SMALL_SAVES_PASS = f" A save of up to {SMALL_SAVE} files in a turn, with Write or Edit, still passes."


def admit_file(event: Event, folder: str, path: str) -> Reply | None:
    lock = anothers_lock(folder, event.session)
    if lock and lock.kind != "lease":
        return _deny(folder, lock)
    try:
        _count(event, folder, {path})
    except transitions.Locked as error:
        return _deny(folder, error.lock)
    return None


def admit_command(event: Event, folder: str) -> Reply | None:
    """For a shell command that is no plain read. How many files it writes is known only afterwards."""
    lock = anothers_lock(folder, event.session)
    return _deny(folder, lock, _SHELL_RULE) if lock else None


def count_written(event: Event, folder: str, paths: set[str]) -> None:
    """Files that a call turned out to write count towards the lease too."""
    with contextlib.suppress(transitions.Locked):
        _count(event, folder, paths)


def anothers_lock(folder: str, session: str) -> Lock | None:
    """The session's own lock is renewed instead. Telling who calls takes psutil, which an unlocked folder is spared."""
    lock = live_lock(folder, time.time())
    if not lock:
        return None
    caller = current_caller(session)
    if lock.belongs_to(caller) and transitions.renew(folder, caller):
        return None
    return lock


def _count(event: Event, folder: str, paths: set[str]) -> None:
    with turns.writing(event, folder, paths) as files:
        if files > SMALL_SAVE:
            transitions.acquire(folder, current_caller(event.session), _LEASE_REASON, "lease")


def _deny(folder: str, lock: Lock, rule: str = "") -> Reply:
    holder = lock.describe(time.time())
    if lock.kind == "lease":
        rule += _SMALL_SAVES_PASS
    return denial(
        f"The memory folder {one_line(folder)} is locked by {holder}.{rule} "
        "Nothing was written, and reading still works. "
        "Wait and try again later, or ask the person. Do not work around the lock or release it yourself.",
        f"memkeeper stopped a write to memory, which is locked by {holder}. "
        f"To release it: {command('lock', 'release', '--force', '--memory', folder)}",
    )
