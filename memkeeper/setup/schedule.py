"""Add and remove the one scheduled job, and keep the result of its last run."""

import os
import shlex
import shutil
import time
from collections.abc import Iterator
from typing import Any

from memkeeper import state
from memkeeper.errors import MemkeeperError
from memkeeper.setup import schedulers
from memkeeper.setup.launchers import batch_line
from memkeeper.state.launcher import command, python_command
from memkeeper.text.diffs import unified_diff

_RECORD = "schedule.json"
_LAST_RUN = "scheduled-run.json"
LOG = "scheduled-run.log"
_CARRIED = ("PATH", "CLAUDE_CONFIG_DIR", "MEMKEEPER_WIKIDATA_URL")


def current() -> dict[str, Any]:
    return state.read_record(state.state_path(_RECORD))


def _script() -> tuple[str, str]:
    """Path and text. A scheduler's environment is nearly empty, so the script brings its own."""
    variables = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    if "CLAUDE_CONFIG_DIR" in variables:
        variables["CLAUDE_CONFIG_DIR"] = os.path.dirname(state.state_path())
    line, log = [*python_command("memkeeper"), "schedule", "run"], state.state_path(LOG)
    if os.name == "nt":
        settings = [f'@set "{name}={value.replace("%", "%%")}"' for name, value in variables.items()]
        lines = ["@chcp 65001 >nul", *settings, f"@{batch_line(line)} >{batch_line([log])} 2>&1"]
        return state.state_path("bin", "memkeeper-scheduled.cmd"), "\r\n".join([*lines, ""])
    settings = [f"export {name}={shlex.quote(value)}" for name, value in variables.items()]
    lines = ["#!/bin/sh", *settings, f"exec {shlex.join(line)} >{shlex.quote(log)} 2>&1"]
    return state.state_path("bin", "memkeeper-scheduled"), "\n".join([*lines, ""])


def add(every: str, with_claude: bool, dry_run: bool) -> Iterator[str]:
    claude = shutil.which("claude") if with_claude else ""
    if claude is None:
        raise MemkeeperError("--with-claude needs the `claude` command, and it is not on PATH.")
    scheduler, (script, text) = schedulers.available(), _script()
    job = schedulers.job(scheduler, script, every)
    files = {script: text, **job.files}
    if dry_run:
        yield from (unified_diff(path, None, content).rstrip() for path, content in files.items())
        yield from (f"Would run: {shlex.join(line)}" for line in job.commands)
        yield from [f"Would add to the crontab: {job.crontab_line}"] * bool(job.crontab_line)
        return
    _take_down()
    # Recorded first, so that `remove` can clean up after a failure halfway.
    record = {"scheduler": scheduler, "every": every, "claude": claude, "files": list(files)}
    state.write_record(state.state_path(_RECORD), record)
    try:
        _put_up(job, files)
    except (MemkeeperError, OSError):
        _forget()
        raise
    yield f"Scheduled with {scheduler}: every {every}, for all projects{', with Claude' if with_claude else ''}."


def _put_up(job: schedulers.Job, files: dict[str, str]) -> None:
    for path, content in files.items():
        os.makedirs(os.path.dirname(path), exist_ok=True)
        state.write_atomically(path, os.fsencode(content), 0o644)
    for line in job.commands:
        schedulers.run(line)
    if job.crontab_line:
        schedulers.set_crontab_line(job.crontab_line)


def _take_down() -> None:
    if record := current():
        schedulers.stop(record["scheduler"])
        _forget()


def _forget() -> None:
    for path in (*current()["files"], state.state_path(_RECORD)):
        state.remove(path)


def remove(dry_run: bool) -> Iterator[str]:
    """Asks no scheduler anything unless memkeeper has recorded a job with it."""
    if record := current():
        if not dry_run:
            _take_down()
        yield f"{'Would remove' if dry_run else 'Removed'} the {record['scheduler']} schedule."


def is_active() -> bool:
    return all(map(os.path.exists, current()["files"])) and schedulers.has_job(current()["scheduler"])


def last_run() -> dict[str, Any]:
    return state.read_record(state.state_path(_LAST_RUN))


def record_run(summary: str, failures: list[str]) -> None:
    record = {"time": time.time(), "ok": not failures, "summary": summary, "failures": failures}
    state.write_record(state.state_path(_LAST_RUN), record)
    if failures:
        notice = f"Scheduled maintenance failed on {time.strftime('%Y-%m-%d')}: {failures[0]} See: "
        text = notice + command("schedule", "status")
        state.write_atomically(state.state_path(state.FAILURE_NOTICE), text.encode(errors="replace"))
    else:
        state.remove(state.state_path(state.FAILURE_NOTICE))
