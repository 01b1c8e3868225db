"""Who holds a memory folder's lock. Reading takes no mutex: the record is only ever replaced whole."""

import json
import math
import os
import socket
import sys
import time
from typing import NamedTuple

from memkeeper.text import duration, one_line

LOCK = ".lock"
RECORD = "owner.json"
# An explicit lock is asked for, a command's lasts while it writes, and a lease is taken by the guard.
LIFETIMES = {"explicit": 2 * 3600, "command": 2 * 3600, "lease": 5 * 60}
_CLOCK_SKEW = 5 * 60


class Holder(NamedTuple):
    """A session (`session`, with its client's `pid`), one command (`pid` alone) or a person (neither)."""

    session: str = ""
    pid: int = 0
    started: float = 0  # when `pid` started, since ids are reused; 0 if it could not be seen
    host: str = ""
    namespace: str = ""
    user: str = ""

    def __str__(self) -> str:
        if self.session:
            process = f" (process {self.pid} on {self.host})" if self.pid else ""
            return one_line(f"Claude Code session {self.session}{process}", 200)
        if self.pid:
            return one_line(f"a memkeeper command (process {self.pid} on {self.host})", 200)
        return one_line(f"{self.user} at a terminal on {self.host}", 200) if self.user else "an unknown session"

    def is_alive(self) -> bool | None:
        """None when it cannot be told: a process id means nothing on another host or in a container."""
        if not self.started or (self.host, self.namespace) != _here():
            return None
        started = _start_time(self.pid)
        return None if started is None else started > 0 and abs(started - self.started) < 1


class Lock(NamedTuple):
    holder: Holder
    kind: str
    reason: str
    renewed: float
    lifetime: float

    @property
    def expires(self) -> float:
        return self.renewed + self.lifetime

    def why_abandoned(self, now: float) -> str:
        """Empty while the lock is in force."""
        if now >= self.expires:
            return f"it expired {duration(now - self.expires)} ago"
        if self.renewed > now + _CLOCK_SKEW:
            return "its renewal time is in the future"
        return "its holder is no longer running" if self.holder.is_alive() is False else ""

    def belongs_to(self, caller: Holder) -> bool:
        holder = self.holder
        if holder.session and holder.session == caller.session:
            # One session can be resumed twice at once, and that is two writers.
            return not caller.pid or holder.pid == caller.pid or not holder.is_alive()
        if holder.pid:  # /clear and /branch give the same client a new session id
            return (holder.pid, holder.host, holder.namespace) == (caller.pid, caller.host, caller.namespace)
        return not (holder.session or caller.session or caller.pid) and holder[3:] == caller[3:]

    def describe(self, now: float) -> str:
        until = time.strftime("%H:%M", time.localtime(self.expires))
        reason = one_line(self.reason, 200) or "none given"
        return f"{self.holder}. Reason: {reason}. It expires at {until}, in {duration(self.expires - now)}"


def current_caller(session: str = "") -> Holder:
    """The session that runs this process, or else the person."""
    session = session or os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    pid = os.environ.get("CLAUDE_PID", "")
    return _holder(session, int(pid) if session and pid.isdecimal() else 0)


def this_process() -> Holder:
    return _holder("", os.getpid())


def _holder(session: str, pid: int) -> Holder:
    return Holder(session, pid, (pid and _start_time(pid)) or 0, *_here(), _login_name())


def _login_name() -> str:
    if sys.platform == "win32":
        return os.environ.get("USERNAME", "")
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:  # containers often run as an id with no name
        return f"user {os.getuid()}"


def _here() -> tuple[str, str]:
    namespace = "/proc/self/ns/pid"
    return socket.gethostname(), os.readlink(namespace) if os.path.islink(namespace) else ""


def _start_time(pid: int) -> float | None:
    """0 when there is no such process, None when we may not look."""
    import psutil

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return 0
        # Linux derives the start from the boot time, which shifts whenever the clock is set.
        return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0) or 0.001
    except (psutil.NoSuchProcess, ValueError, OverflowError):
        return 0
    except psutil.AccessDenied:
        return None


def encode(lock: Lock) -> bytes:
    return json.dumps({"version": 1, **lock._asdict(), "holder": lock.holder._asdict()}, indent=1).encode()


def read_lock(folder: str) -> Lock | None:
    """The lock as recorded, abandoned or not. One with no readable record ages by its mtime."""
    path = os.path.join(folder, LOCK)
    for _ in range(2):  # a release and a new acquire can fall between our two looks
        try:
            modified = os.stat(path).st_mtime
        except OSError:
            return None
        try:
            with open(os.path.join(path, RECORD), "rb") as file:
                return _decode(file.read(65536))
        except (OSError, ValueError, KeyError, TypeError, OverflowError, RecursionError):
            continue
    return Lock(Holder(), "explicit", "", modified, LIFETIMES["explicit"]) if os.path.isdir(path) else None


def _decode(data: bytes) -> Lock:
    record = json.loads(data)
    who = record["holder"]
    names = (str(who[key]) for key in ("host", "namespace", "user"))
    holder = Holder(str(who["session"]), int(who["pid"]), float(who["started"]), *names)
    renewed, lifetime = float(record["renewed"]), min(float(record["lifetime"]), LIFETIMES["explicit"])
    if not math.isfinite(renewed + lifetime):
        raise ValueError("not a time")
    return Lock(holder, str(record["kind"]), str(record["reason"]), renewed, lifetime)


def live_lock(folder: str, now: float) -> Lock | None:
    lock = read_lock(folder)
    return lock if lock and not lock.why_abandoned(now) else None
