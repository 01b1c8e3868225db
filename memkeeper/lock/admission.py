"""Whether a session may write to a memory folder now."""

import time

from memkeeper.claude.events import Event, Reply, denial
from memkeeper.core.launcher import command
from memkeeper.lock import transitions, turns
from memkeeper.lock.record import Lock, current_caller, live_lock

SMALL_SAVE = 3  # files in one turn: a memory or two, and the index
_LEASE_REASON = "it is reworking several memories at once"


def admit(event: Event, folder: str, paths: set[str]) -> Reply | None:
    if not event.session:
        return None
    lock = live_lock(folder, time.time())
    if lock and _renew_if_held(lock, folder, event.session):
        return None
    if lock and lock.kind != "lease":
        return _deny(folder, lock)
    try:
        with turns.writing(event, folder, paths) as files:
            if files > SMALL_SAVE:
                transitions.acquire(folder, current_caller(event.session), _LEASE_REASON, "lease")
    except transitions.Locked as error:
        return _deny(folder, error.lock)
    return None


def _renew_if_held(lock: Lock, folder: str, session: str) -> bool:
    """Telling who calls takes psutil, which a small save to an unlocked folder is spared."""
    caller = current_caller(session)
    return lock.belongs_to(caller) and transitions.renew(folder, caller)


def _deny(folder: str, lock: Lock) -> Reply:
    holder = lock.describe(time.time())
    small = f" A save of up to {SMALL_SAVE} files in a turn still passes." if lock.kind == "lease" else ""
    return denial(
        f"The memory folder {folder} is locked by {holder}. Nothing was written, and reading still works.{small} "
        "Wait and try again later, or ask the person. Do not work around the lock or release it yourself.",
        f"memkeeper stopped a write to memory, which is locked by {holder}. "
        f"To release it: {command('lock', 'release', '--force', '--memory', folder)}",
    )
