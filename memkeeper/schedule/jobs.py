"""Describe the job to each system's scheduler: run one script at lunchtime. The script holds everything else."""

import html
import os
import plistlib
import shlex
import sys
import time
from typing import NamedTuple

from memkeeper.core.errors import MemkeeperError

PERIODS = ("day", "week", "month")
LABEL = "memkeeper.maintain"
TIMER = "memkeeper.timer"
CRON_MARK = "# memkeeper maintenance"
# When a laptop is likely to be on.
_HOUR = 12
_MINUTE = 17

_SERVICE = """\
[Unit]
Description=memkeeper maintenance

[Service]
Type=oneshot
ExecStart=/bin/sh "{script}"
"""
_TIMER = """\
[Unit]
Description=memkeeper maintenance

[Timer]
OnCalendar={days} {hour}:{minute}
Persistent=true

[Install]
WantedBy=timers.target
"""
# By default a task waits for mains power and skips a missed run. Only the XML form can say otherwise.
_TASK = """\
<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>memkeeper maintenance</Description>
  </RegistrationInfo>
  <Triggers>
    <CalendarTrigger>
      <StartBoundary>{today}T{hour:02}:{minute:02}:00</StartBoundary>
      {days}
    </CalendarTrigger>
  </Triggers>
  <Principals>
    <Principal id="Author">
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>{cmd}</Command>
      <Arguments>/d /v:off /s /c ""{script}""</Arguments>
    </Exec>
  </Actions>
</Task>
"""
_MONTHS = "January February March April May June July August September October November December"
_ALL_MONTHS = "".join(f"<{month}/>" for month in _MONTHS.split())
_TASK_DAYS = {
    "day": "<ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>",
    "week": "<ScheduleByWeek><DaysOfWeek><Monday/></DaysOfWeek><WeeksInterval>1</WeeksInterval></ScheduleByWeek>",
    "month": (
        f"<ScheduleByMonth><DaysOfMonth><Day>1</Day></DaysOfMonth><Months>{_ALL_MONTHS}</Months></ScheduleByMonth>"
    ),
}


class File(NamedTuple):
    path: str
    text: str
    encoding: str = sys.getfilesystemencoding()
    mode: int = 0o644


class Job(NamedTuple):
    files: list[File]
    commands: list[list[str]]  # run once the files are written
    crontab_line: str = ""


def describe_job(scheduler: str, script: str, every: str) -> Job:
    if "\n" in script:
        raise MemkeeperError("A scheduler cannot run a script whose path holds a line break.")
    describers = {"systemd": _systemd, "cron": _cron, "launchd": _launchd, "schtasks": _schtasks}
    return describers[scheduler](script, every)


def windows_program(name: str) -> str:
    """Its whole path, because Windows looks for a bare name in the current folder first."""
    return os.environ.get("SYSTEMROOT", r"C:\Windows") + rf"\System32\{name}.exe"


def _systemd(script: str, every: str) -> Job:
    config_home = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    units = os.path.join(config_home, "systemd", "user")
    escaped = script.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%").replace("$", "$$")
    days = {"day": "*-*-*", "week": "Mon *-*-*", "month": "*-*-01"}[every]
    service = File(os.path.join(units, "memkeeper.service"), _SERVICE.format(script=escaped))
    timer = File(os.path.join(units, TIMER), _TIMER.format(days=days, hour=_HOUR, minute=_MINUTE))
    reload = ["systemctl", "--user", "daemon-reload"]
    enable = ["systemctl", "--user", "enable", "--now", TIMER]
    return Job([service, timer], [reload, enable])


def _cron(script: str, every: str) -> Job:
    days = {"day": "* * *", "week": "* * 1", "month": "1 * *"}[every]
    # Cron takes a bare % for a line break. Some crons leave the backslash in, so it has to be outside the quotes.
    quoted = "\\%".join(shlex.quote(part) for part in script.split("%"))
    return Job([], [], f"{_MINUTE} {_HOUR} {days} /bin/sh {quoted} {CRON_MARK}")


def _launchd(script: str, every: str) -> Job:
    path = os.path.expanduser(f"~/Library/LaunchAgents/{LABEL}.plist")
    days = {"day": {}, "week": {"Weekday": 1}, "month": {"Day": 1}}[every]
    agent = {
        "Label": LABEL,
        "ProgramArguments": ["/bin/sh", script],
        "StartCalendarInterval": {"Hour": _HOUR, "Minute": _MINUTE, **days},
    }
    plist = File(path, plistlib.dumps(agent).decode(), "utf-8")
    return Job([plist], [["launchctl", "bootstrap", f"gui/{os.getuid()}", path]])


def _schtasks(script: str, every: str) -> Job:
    text = _TASK.format(
        today=time.strftime("%Y-%m-%d"),
        hour=_HOUR,
        minute=_MINUTE,
        days=_TASK_DAYS[every],
        # Left to start the script itself, Windows drops the quotes from a path that holds & or a bracket.
        cmd=html.escape(windows_program("cmd")),
        script=html.escape(script),
    )
    path = os.path.splitext(script)[0] + ".xml"
    create = [windows_program("schtasks"), "/Create", "/F", "/TN", LABEL, "/XML", path]
    return Job([File(path, text, "utf-16")], [create])
