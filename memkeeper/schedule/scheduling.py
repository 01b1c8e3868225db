"""Add and remove the one scheduled job, and keep the result of its last run."""

import os
import re
import shlex
import shutil
import time
from collections.abc import Iterator
from typing import Any

from memkeeper.claude.projects import recorded_launch_dirs
from memkeeper.core import state, utf8
from memkeeper.core.command_line import command
from memkeeper.core.diffs import unified_diff
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import some
from memkeeper.project.access import guarded_by_macos
from memkeeper.schedule import schedulers
from memkeeper.schedule.job_script import job_script, log_path
from memkeeper.schedule.jobs import File, Job, describe_job

_RECORD = "schedule.json"
_LAST_RUN = "scheduled-run.json"
_PROXY_LOGIN = re.compile(r"(?i)(_proxy='?(?:\w+://)?).*@")


def current() -> dict[str, Any]:
    return state.read_record(state.state_path(_RECORD))


def add(every: str, with_claude: bool, dry_run: bool) -> Iterator[str]:
    claude = ""
    if with_claude:
        claude = _find_claude()
    scheduler = schedulers.available()
    script = job_script()
    job = describe_job(scheduler, script.path, every)
    files = [script, *job.files]
    if dry_run:
        yield from _preview(job, files)
        return
    _stop()
    # Recorded first, so that `remove` can clean up after a failure halfway.
    record = {"scheduler": scheduler, "every": every, "claude": claude, "files": [file.path for file in files]}
    state.write_record(state.state_path(_RECORD), record)
    try:
        _start(job, files)
    except (MemkeeperError, OSError):
        _remove_files()
        raise
    if with_claude:
        yield f"Scheduled with {scheduler}: every {every}, for all projects, with Claude."
    else:
        yield f"Scheduled with {scheduler}: every {every}, for all projects."
    yield from _macos_warnings()


def _find_claude() -> str:
    found = shutil.which("claude")
    if not found:
        raise MemkeeperError("--with-claude needs the `claude` command, and it is not on PATH.")
    # Windows offers a program in the current folder first, and that may be any project's.
    if not os.path.isabs(found):
        raise MemkeeperError(f"The `claude` found here is {found}, not an installed one.", "Try in another folder.")
    return found


def _preview(job: Job, files: list[File]) -> Iterator[str]:
    for file in files:
        shown = _PROXY_LOGIN.sub(r"\1[hidden]@", file.text)
        yield unified_diff(file.path, None, shown).rstrip()
    for line in job.commands:
        yield f"Would run: {shlex.join(line)}"
    if job.crontab_line:
        yield f"Would add to the crontab: {job.crontab_line}"


def _macos_warnings() -> Iterator[str]:
    """Warn of the projects that macOS hides from the job, now that the person is there to read it."""
    projects_by_place: dict[str, list[str]] = {}
    for project in recorded_launch_dirs():
        place = guarded_by_macos(project)
        if place and os.path.isdir(project):
            projects_by_place.setdefault(place, []).append(os.path.basename(project))
    for place, names in projects_by_place.items():
        yield f"macOS keeps scheduled jobs out of {place}, so expect the job to pass over {some(names)}."


def _start(job: Job, files: list[File]) -> None:
    for file in files:
        os.makedirs(os.path.dirname(file.path), exist_ok=True)
        state.write_atomically(file.path, file.text.encode(file.encoding, "surrogateescape"), file.mode)
    schedulers.start(job)


def _stop() -> None:
    record = current()
    if record:
        schedulers.stop(record["scheduler"])
        _remove_files()


def _remove_files() -> None:
    for path in current()["files"]:
        state.remove(path)
    state.remove(state.state_path(_RECORD))


def remove(dry_run: bool) -> Iterator[str]:
    """Asks no scheduler anything unless memkeeper has recorded a job with it."""
    record = current()
    if not record:
        return
    if dry_run:
        yield f"Would remove the {record['scheduler']} schedule."
        return
    _stop()
    yield f"Removed the {record['scheduler']} schedule."


def is_active() -> bool:
    record = current()
    has_its_files = all(os.path.exists(path) for path in record["files"])
    return has_its_files and schedulers.has_job(record["scheduler"])


def last_run() -> dict[str, Any]:
    return state.read_record(state.state_path(_LAST_RUN))


def last_log() -> str | None:
    """The file with the job's output, once a scheduler has started it."""
    if os.path.exists(log_path()):
        return log_path()
    return None


def record_run(summary: str, failures: list[str]) -> None:
    record = {"time": time.time(), "ok": not failures, "summary": summary, "failures": failures}
    state.write_record(state.state_path(_LAST_RUN), record)
    notice_path = state.state_path(state.FAILURE_NOTICE)
    if not failures:
        state.remove(notice_path)
        return
    today = time.strftime("%Y-%m-%d")
    notice = f"Scheduled maintenance failed on {today}: {failures[0]} See: {command('schedule', 'status')}"
    state.write_atomically(notice_path, utf8.encode(notice))
