"""Each system's own scheduler, told to run one script. The script holds everything else."""

import os
import plistlib
import shlex
import shutil
import subprocess
import sys
from typing import NamedTuple

from memkeeper.errors import MemkeeperError

PERIODS = ("day", "week", "month")
_LABEL = "memkeeper.maintain"
_CRON_MARK = "# memkeeper maintenance"
# At lunchtime, when a laptop is likely to be on.
_HOUR, _MINUTE = 12, 17


class Job(NamedTuple):
    files: dict[str, str]
    commands: list[list[str]]  # run once the files are written
    crontab_line: str = ""


def run(command: list[str], stdin: bytes = b"", check: bool = True) -> subprocess.CompletedProcess[bytes]:
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, timeout=60, env={**os.environ, "LC_ALL": "C"})
    except subprocess.TimeoutExpired:
        raise MemkeeperError(f"{command[0]} did not answer.") from None
    if check and done.returncode:
        raise MemkeeperError(f"{shlex.join(command)} failed: {done.stderr.decode(errors='replace').strip()}")
    return done


def available() -> str:
    if native := {"darwin": "launchd", "win32": "schtasks"}.get(sys.platform):
        return native
    if shutil.which("systemctl") and not run(["systemctl", "--user", "show-environment"], check=False).returncode:
        return "systemd"
    if shutil.which("crontab"):
        return "cron"
    hint = "Install cron, or have a scheduler of your own run `memkeeper maintain --all-projects`."
    raise MemkeeperError("This machine has neither a systemd user session nor cron.", hint)


def job(scheduler: str, script: str, every: str) -> Job:
    if "\n" in script:
        raise MemkeeperError("A scheduler cannot run a script whose path holds a line break.")
    return {"systemd": _systemd, "cron": _cron, "launchd": _launchd, "schtasks": _schtasks}[scheduler](script, every)


def _systemd(script: str, every: str) -> Job:
    units = os.path.join(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "systemd", "user")
    quoted = script.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("$", "$$")
    days = {"day": "*-*-*", "week": "Mon *-*-*", "month": "*-*-01"}[every]
    unit = "[Unit]\nDescription=memkeeper maintenance\n\n"
    timer = f"[Timer]\nOnCalendar={days} {_HOUR}:{_MINUTE}\nPersistent=true\n\n[Install]\nWantedBy=timers.target\n"
    files = {
        os.path.join(units, "memkeeper.service"): f'{unit}[Service]\nType=oneshot\nExecStart=/bin/sh "{quoted}"\n',
        os.path.join(units, "memkeeper.timer"): unit + timer,
    }
    steps = (["daemon-reload"], ["enable", "--now", "memkeeper.timer"])
    return Job(files, [["systemctl", "--user", *step] for step in steps])


def _cron(script: str, every: str) -> Job:
    days = {"day": "* * *", "week": "* * 1", "month": "1 * *"}[every]
    # Cron takes a bare % for a line break. Some crons leave the backslash in, so it has to be outside the quotes.
    quoted = "\\%".join(map(shlex.quote, script.split("%")))
    return Job({}, [], f"{_MINUTE} {_HOUR} {days} /bin/sh {quoted} {_CRON_MARK}")


def _launchd(script: str, every: str) -> Job:
    path = os.path.expanduser(f"~/Library/LaunchAgents/{_LABEL}.plist")
    when = {"Hour": _HOUR, "Minute": _MINUTE, **{"day": {}, "week": {"Weekday": 1}, "month": {"Day": 1}}[every]}
    agent = {"Label": _LABEL, "ProgramArguments": ["/bin/sh", script], "StartCalendarInterval": when}
    return Job({path: plistlib.dumps(agent).decode()}, [["launchctl", "bootstrap", f"gui/{os.getuid()}", path]])


def _schtasks(script: str, every: str) -> Job:
    when = {"day": ["DAILY"], "week": ["WEEKLY", "/D", "MON"], "month": ["MONTHLY", "/D", "1"]}[every]
    task = ["/TN", _LABEL, "/TR", f'"{script}"', "/ST", f"{_HOUR}:{_MINUTE}", "/SC", *when]
    return Job({}, [["schtasks", "/Create", "/F", *task]])


def set_crontab_line(line: str) -> None:
    """Replace our line, or with an empty one remove it. The rest of the crontab stays byte for byte."""
    listed = run(["crontab", "-l"], check=False)
    if listed.returncode and not any(words in listed.stderr for words in (b"no crontab", b"No such file")):
        raise MemkeeperError(f"The crontab cannot be read: {listed.stderr.decode(errors='replace').strip()}")
    theirs = [old for old in listed.stdout.splitlines() if not old.endswith(_CRON_MARK.encode())]
    run(["crontab", "-"], b"".join(entry + b"\n" for entry in [*theirs, *[os.fsencode(line)] * bool(line)]))


def has_job(scheduler: str) -> bool:
    command = {
        "systemd": ["systemctl", "--user", "is-enabled", "memkeeper.timer"],
        "cron": ["crontab", "-l"],
        "launchd": ["launchctl", "list", _LABEL],
        "schtasks": ["schtasks", "/Query", "/TN", _LABEL],
    }[scheduler]
    done = run(command, check=False) if shutil.which(command[0]) else None
    return bool(done and not done.returncode and (scheduler != "cron" or _CRON_MARK.encode() in done.stdout))


def stop(scheduler: str) -> None:
    """The job, or the scheduler itself, may be gone already."""
    if scheduler == "systemd":
        command = ["systemctl", "--user", "disable", "--now", "memkeeper.timer"]
    elif scheduler == "launchd":
        command = ["launchctl", "bootout", f"gui/{os.getuid()}/{_LABEL}"]
    else:
        command = ["schtasks", "/Delete", "/F", "/TN", _LABEL]
    if scheduler == "cron" and shutil.which("crontab"):
        set_crontab_line("")
    elif scheduler != "cron" and shutil.which(command[0]):
        run(command, check=False)
