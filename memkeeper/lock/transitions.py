"""Take, renew and release the lock.

Each transition runs under a mutex and ends in one rename, so neither a race nor a kill can leave
two holders or a lock without its record.
"""

import contextlib
import os
import shutil
import time
from collections.abc import Iterator

from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError, Refused
from memkeeper.lock import LOCK
from memkeeper.lock.record import (
    LIFETIMES,
    RECORD,
    Holder,
    Lock,
    encode,
    live_lock,
    read_lock,
    this_process,
)

_SCRATCH = ".lock-scratch"


class Locked(Refused):
    def __init__(self, lock: Lock, hint: str = "Wait for it, or ask whoever holds it.") -> None:
        super().__init__(f"The memory folder is locked by {lock.describe(time.time())}.", hint)
        self.lock = lock


def acquire(folder: str, caller: Holder, reason: str = "", kind: str = "explicit", wait: float = 0) -> Lock:
    deadline = time.monotonic() + wait
    while True:
        try:
            return _take(folder, caller, reason, kind)
        except Locked as error:
            # A command waits only for another command, which will be done in a moment.
            worth_waiting = kind != "command" or error.lock.kind == "command"
            if not worth_waiting or time.monotonic() >= deadline:
                raise
            time.sleep(0.05)


def _take(folder: str, caller: Holder, reason: str, kind: str) -> Lock:
    with state.mutex(folder, "lock"):
        held = live_lock(folder, time.time())
        if held and not held.belongs_to(caller):
            raise Locked(held)
        if held and held.kind == "explicit":  # a lease never weakens it
            if kind != "explicit" or not reason:
                reason = held.reason
            kind = "explicit"
        lock = Lock(caller, kind, reason, time.time(), LIFETIMES[kind])
        _write(folder, lock)
        return lock


def renew(folder: str, caller: Holder) -> bool:
    """Extend the lock if the caller holds it."""
    with state.mutex(folder, "lock"):
        held = live_lock(folder, time.time())
        if not held or not held.belongs_to(caller):
            return False
        _write(folder, held._replace(renewed=time.time()))
        return True


def release(folder: str, caller: Holder, force: bool = False) -> Lock | None:
    """Remove the lock and return what it was. Another's lock, while in force, takes `force`."""
    with state.mutex(folder, "lock"):
        lock = read_lock(folder)
        if not lock:
            return None
        if not (force or lock.belongs_to(caller) or lock.why_abandoned(time.time())):
            raise Locked(lock, "If you are sure that its holder has finished, add --force.")
        scratch = _clear_scratch(folder)
        state.replace(os.path.join(folder, LOCK), scratch)
        _clear_scratch(folder)
        return lock


@contextlib.contextmanager
def holding(folder: str, caller: Holder, reason: str, wait: float = 0) -> Iterator[None]:
    """Hold the lock for one command, unless the caller has it already."""
    process = this_process()  # not the caller, so that the lock dies with this command
    if renew(folder, caller) or renew(folder, process):
        yield
        return
    acquire(folder, process, reason, "command", wait)
    try:
        yield
    finally:
        with contextlib.suppress(Locked):  # forced open and taken by another meanwhile
            release(folder, process)


def was_interrupted(folder: str) -> bool:
    """Whether a command was killed while it held the lock, or while taking or releasing it."""
    lock = read_lock(folder)
    if lock:
        return lock.kind == "command" and bool(lock.why_abandoned(time.time()))
    return os.path.lexists(os.path.join(folder, _SCRATCH))


def _write(folder: str, lock: Lock) -> None:
    path = os.path.join(folder, LOCK)
    if os.path.islink(path) or os.path.isfile(path):
        raise MemkeeperError(f"{path} is a file or a link, where the lock needs a folder.", "Move it aside.")
    if os.path.isdir(path):
        state.write_atomically(os.path.join(path, RECORD), encode(lock), 0o644, durable=False)
        return
    scratch = _clear_scratch(folder)
    try:
        os.makedirs(scratch)
        state.write_new(os.path.join(scratch, RECORD), encode(lock), 0o644, durable=False)
        state.write_new(os.path.join(scratch, ".gitignore"), b"*\n", 0o644, durable=False)  # teams commit memory
        state.replace(scratch, path)
    finally:
        _clear_scratch(folder)


def _clear_scratch(folder: str) -> str:
    scratch = os.path.join(folder, _SCRATCH)
    if os.path.islink(scratch):
        os.unlink(scratch)
    shutil.rmtree(scratch, ignore_errors=True)
    return scratch
