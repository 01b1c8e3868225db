"""`schedule add`, `schedule status`, `schedule remove`, and `schedule run`, which the scheduler calls."""

import os
import sys
import time

import click

from memkeeper.claude.folders import memory_dir, memory_is_on
from memkeeper.cli.maintain import say_visit
from memkeeper.cli.output import say, say_json
from memkeeper.cli.place import dry_run_option, json_option
from memkeeper.lock.transitions import Locked
from memkeeper.repair.all_projects import maintain_all
from memkeeper.repair.maintain import Outcome
from memkeeper.setup import schedule as scheduling
from memkeeper.setup.schedulers import PERIODS
from memkeeper.setup.unattended import run_skill
from memkeeper.state import state_path
from memkeeper.text import count, one_line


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
    job, last = scheduling.current(), scheduling.last_run()
    if as_json:
        return say_json({"schedule": job or None, "last_run": last or None})
    claude = ", with Claude" if job.get("claude") else ""
    say(f"Every {job['every']}, by {job['scheduler']}{claude}." if job else "There is no schedule.")
    if job and not scheduling.is_active():
        say("The system's scheduler no longer has the job. Run `memkeeper schedule add` again.", "red")
    if not last:
        return say("It has not run yet.") if job else None
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(last["time"]))
    lines = [f"Last run: {when}, {'ok' if last['ok'] else 'failed'}. {last['summary']}", *last["failures"]]
    if os.path.exists(log := state_path(scheduling.LOG)):
        lines.append(f"The scheduler's last output is in {log}")
    return say("\n".join(lines), None if last["ok"] else "red")


@schedule.command()
@dry_run_option
def run(dry_run: bool) -> None:
    """Do now what the schedule does."""
    if dry_run:
        for visit in maintain_all(dry_run):
            say_visit(visit, dry_run)
        return
    results: list[Outcome | Exception] = []
    failures = []
    try:
        for visit in maintain_all(dry_run):
            say_visit(visit, dry_run)
            results.append(visit.result)
            if why := _failure(visit.folder, visit.project, visit.result):
                failures.append(one_line(f"{visit.folder}: {why}", 600))
    except Exception as error:  # nobody is watching, so it has to be recorded
        failures.append(one_line(repr(error), 600))
    changed = sum(isinstance(result, Outcome) and bool(result.change) for result in results)
    locked = sum(isinstance(result, Locked) for result in results)
    scheduling.record_run(f"{count(len(results), 'folder')}: {changed} repaired, {locked} locked.", failures)
    sys.exit(2 if failures else 0)


def _failure(folder: str, launch: str | None, result: Outcome | Exception) -> str:
    """Hand over to Claude if that is wanted, and say what went wrong. A held lock is no failure."""
    if not isinstance(result, Outcome):
        return "" if isinstance(result, Locked) else str(result) or repr(result)
    claude = scheduling.current().get("claude")
    reachable = launch and memory_is_on(launch) and memory_dir(launch) == folder
    if not (claude and launch and reachable and (result.problems or result.proposals)):
        return ""
    worked, said = run_skill(claude, launch)
    say(said)
    return "" if worked else f"claude: {said}"
