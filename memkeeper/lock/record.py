"""Who holds a memory folder's lock. Reading takes no mutex: the record is only ever replaced whole."""

import json
import math
import os
import socket
import sys
import time
from typing import NamedTuple

from memkeeper.claude.whereabouts import whereabouts
from memkeeper.core.text import duration, one_line
from memkeeper.lock import LOCK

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
    whereabouts: str = ""  # a session's folder, branch and start, by which a person can tell it

    def __str__(self) -> str:
        return one_line(self._name(), 400)

    def _name(self) -> str:
        process = f"process {self.pid} on {self.host}"
        if self.session and self.pid:
            return self._with_details(f"Claude Code session {self.session}", process)
        if self.session:
            return self._with_details(f"Claude Code session {self.session}")
        if self.pid:
            return f"a memkeeper command ({process})"
        if self.user:
            return f"{self.user} at a terminal on {self.host}"
        return "an unknown session"

    @property
    def author(self) -> str:
        """The shorter name that the history keeps."""
        if not self.session:
            return self.user
        return one_line(self._with_details(f"session {self.session[:8]}"), 400)

    def _with_details(self, name: str, process: str = "") -> str:
        details = ", ".join(filter(None, (self.whereabouts, process)))
        if not details:
            return name
        return f"{name} ({details})"

    @property
    def machine(self) -> tuple[str, str]:
        return self.host, self.namespace

    def is_alive(self) -> bool | None:
        """None when it cannot be told: a process id means nothing on another host or in a container."""
        if not self.started or self.machine != _here():
            return None
        started = _start_time(self.pid)
        if started is None:
            return None
        return started > 0 and abs(started - self.started) < 1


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
        if self.holder.is_alive() is False:
            return "its holder is no longer running"
        return ""

    def belongs_to(self, caller: Holder) -> bool:
        holder = self.holder
        if holder.session and holder.session == caller.session:
            # One session can be resumed twice at once, and that is two writers.
            return not caller.pid or holder.pid == caller.pid or not holder.is_alive()
        if holder.pid:  # /clear and /branch give the same client a new session id
            return holder.pid == caller.pid and holder.machine == caller.machine
        both_are_people = not (holder.session or caller.session or caller.pid)
        return both_are_people and holder.user == caller.user and holder.machine == caller.machine

    def describe(self, now: float) -> str:
        until = time.strftime("%H:%M", time.localtime(self.expires))
        reason = one_line(self.reason, 200) or "none given"
        return f"{self.holder}. Reason: {reason}. It expires at {until}, in {duration(self.expires - now)}"


def current_caller(session: str = "") -> Holder:
    """The session that runs this process, or else the person."""
    session = session or os.environ.get("CLAUDE_CODE_SESSION_ID", "")
    if not session:
        return _holder(pid=0)
    pid = os.environ.get("CLAUDE_PID", "")
    client = _holder(int(pid) if pid.isdecimal() else 0)
    return client._replace(session=session, whereabouts=whereabouts(session))


def session_author(session: str) -> str:
    return Holder(session, whereabouts=whereabouts(session)).author


def this_process() -> Holder:
    return _holder(os.getpid())


def _holder(pid: int) -> Holder:
    host, namespace = _here()
    started = _start_time(pid) if pid else None
    return Holder(pid=pid, started=started or 0, host=host, namespace=namespace, user=_login_name())


def _login_name() -> str:
    if sys.platform == "win32":
        return os.environ.get("USERNAME", "")
    import pwd

    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:  # containers often run as an id with no name
        return f"user {os.getuid()}"


def _here() -> tuple[str, str]:
    namespace_link = "/proc/self/ns/pid"
    namespace = os.readlink(namespace_link) if os.path.islink(namespace_link) else ""
    return socket.gethostname(), namespace


def _start_time(pid: int) -> float | None:
    """0 when there is no such process, None when we may not look."""
    import psutil

    try:
        process = psutil.Process(pid)
        if process.status() == psutil.STATUS_ZOMBIE:
            return 0
        started: float = process.create_time()
        if psutil.LINUX:  # it derives the start from the boot time, which shifts whenever the clock is set
            started -= psutil.boot_time()
        return started or 0.001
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
    if not os.path.isdir(path):
        return None
    return Lock(Holder(), "explicit", "", modified, LIFETIMES["explicit"])


def _decode(data: bytes) -> Lock:
    record = json.loads(data)
    who = record["holder"]
    holder = Holder(
        session=str(who["session"]),
        pid=int(who["pid"]),
        started=float(who["started"]),
        host=str(who["host"]),
        namespace=str(who["namespace"]),
        user=str(who["user"]),
        whereabouts=str(who.get("whereabouts", "")),
    )
    renewed = float(record["renewed"])
    lifetime = min(float(record["lifetime"]), LIFETIMES["explicit"])
    if not math.isfinite(renewed + lifetime):
        raise ValueError("not a time")
    return Lock(holder, str(record["kind"]), str(record["reason"]), renewed, lifetime)


def live_lock(folder: str, now: float) -> Lock | None:
    lock = read_lock(folder)
    if not lock or lock.why_abandoned(now):
        return None
    return lock
