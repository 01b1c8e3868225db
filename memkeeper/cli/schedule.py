"""`schedule add`, `schedule status`, `schedule remove`, and `schedule run`, which the scheduler calls."""

import sys
import time
from functools import partial
from typing import Any

import click

from memkeeper.cli.maintain import say_visit
from memkeeper.cli.output import say, say_json
from memkeeper.cli.place import dry_run_option, json_option
from memkeeper.schedule import scheduling
from memkeeper.schedule.jobs import PERIODS
from memkeeper.schedule.scheduled_run import run_job


@click.group()
def schedule() -> None:
    """Run `maintain` on all projects, by the system's scheduler."""


@schedule.command()
@click.option("--every", type=click.Choice(PERIODS), default="week", show_default=True)
@click.option("--with-claude", is_flag=True, help="Then run /memory-maintain where judgement is needed.")
@dry_run_option
def add(every: str, with_claude: bool, dry_run: bool) -> None:
    """Add the schedule, or replace it."""
    for line in scheduling.add(every, with_claude, dry_run):
        say(line)


@schedule.command()
@dry_run_option
def remove(dry_run: bool) -> None:
    """Remove the schedule."""
    say("\n".join(scheduling.remove(dry_run)) or "There is no schedule.")


@schedule.command()
@json_option
def status(as_json: bool) -> None:
    """Show the schedule, and the last run with its result."""
    job = scheduling.current()
    last_run = scheduling.last_run()
    if as_json:
        say_json({"schedule": job or None, "last_run": last_run or None})
        return
    _say_job(job)
    if last_run:
        _say_last_run(last_run)
    elif job:
        say("It has not run yet.")
    log = scheduling.last_log()
    if log:
        say(f"The scheduler's last output is in {log}")


def _say_job(job: dict[str, Any]) -> None:
    if not job:
        say("There is no schedule.")
        return
    description = f"Every {job['every']}, by {job['scheduler']}"
    if job.get("claude"):
        description += ", with Claude"
    say(f"{description}.")
    if not scheduling.is_active():
        say("The system's scheduler no longer has the job. Run `memkeeper schedule add` again.", "red")


def _say_last_run(last_run: dict[str, Any]) -> None:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(last_run["time"]))
    if last_run["ok"]:
        say(f"Last run: {when}, ok. {last_run['summary']}")
        return
    say(f"Last run: {when}, failed. {last_run['summary']}", "red")
    for failure in last_run["failures"]:
        say(failure, "red")


@schedule.command()
@dry_run_option
def run(dry_run: bool) -> None:
    """Do now what the schedule does."""
    went_well = run_job(dry_run, on_visit=partial(say_visit, dry_run=dry_run), on_claude=say)
    if not went_well:
        sys.exit(2)
