"""Talk to the system's own scheduler: which one there is, and whether it has our job."""

import os
import shlex
import shutil
import subprocess
import sys

from memkeeper.core import utf8
from memkeeper.core.errors import MemkeeperError
from memkeeper.schedule.jobs import CRON_MARK, LABEL, TIMER, Job, windows_program

_TIMEOUT_SECONDS = 60
_NATIVE = {"darwin": "launchd", "win32": "schtasks"}


def available() -> str:
    if sys.platform in _NATIVE:
        return _NATIVE[sys.platform]
    if _succeeds(["systemctl", "--user", "show-environment"]):
        return "systemd"
    if shutil.which("crontab"):
        return "cron"
    hint = "Install cron, or have a scheduler of your own run `memkeeper maintain --all-projects`."
    raise MemkeeperError("This machine has neither a systemd user session nor cron.", hint)


def start(job: Job) -> None:
    for command in job.commands:
        _run_or_fail(command)
    if job.crontab_line:
        _write_crontab([*_other_crontab_lines(), os.fsencode(job.crontab_line)])


def has_job(scheduler: str) -> bool:
    if scheduler == "systemd":
        return _succeeds(["systemctl", "--user", "is-enabled", TIMER])
    if scheduler == "launchd":
        return _succeeds(["launchctl", "list", LABEL])
    if scheduler == "schtasks":
        return _succeeds([windows_program("schtasks"), "/Query", "/TN", LABEL])
    if not shutil.which("crontab"):
        return False
    return CRON_MARK.encode() in _run(["crontab", "-l"]).stdout


def stop(scheduler: str) -> None:
    """The job, or the scheduler itself, may be gone already."""
    if scheduler == "systemd":
        _succeeds(["systemctl", "--user", "disable", "--now", TIMER])
    elif scheduler == "launchd":
        _succeeds(["launchctl", "bootout", f"gui/{os.getuid()}/{LABEL}"])
    elif scheduler == "schtasks":
        _succeeds([windows_program("schtasks"), "/Delete", "/F", "/TN", LABEL])
    elif shutil.which("crontab"):
        _write_crontab(_other_crontab_lines())


def _other_crontab_lines() -> list[bytes]:
    """As bytes, so that the rest of the crontab stays exactly as it is."""
    listed = _run(["crontab", "-l"])
    is_empty = b"no crontab" in listed.stderr or b"No such file" in listed.stderr
    if listed.returncode and not is_empty:
        raise MemkeeperError(f"The crontab cannot be read: {_complaint(listed)}")
    return [line for line in listed.stdout.splitlines() if not line.endswith(CRON_MARK.encode())]


def _write_crontab(lines: list[bytes]) -> None:
    _run_or_fail(["crontab", "-"], b"".join(line + b"\n" for line in lines))


def _succeeds(command: list[str]) -> bool:
    if not shutil.which(command[0]):
        return False
    return _run(command).returncode == 0


def _run_or_fail(command: list[str], stdin: bytes = b"") -> None:
    done = _run(command, stdin)
    if done.returncode:
        raise MemkeeperError(f"{shlex.join(command)} failed: {_complaint(done)}")


def _run(command: list[str], stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    in_english = {**os.environ, "LC_ALL": "C"}
    try:
        return subprocess.run(command, input=stdin, capture_output=True, timeout=_TIMEOUT_SECONDS, env=in_english)
    except subprocess.TimeoutExpired:
        raise MemkeeperError(f"{command[0]} did not answer.") from None


def _complaint(done: subprocess.CompletedProcess[bytes]) -> str:
    return utf8.lossy(done.stderr).strip()
