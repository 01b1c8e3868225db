"""`maintain`."""

import sys

import click

from memkeeper.cli.changing import say_how_to_undo, say_steps
from memkeeper.cli.failures import describe
from memkeeper.cli.output import say, say_diff
from memkeeper.cli.place import Place, dry_run_option, with_place
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import count
from memkeeper.lock.transitions import Locked
from memkeeper.memory.plan import diff
from memkeeper.repair import maintain as maintaining
from memkeeper.repair.all_projects import Visit, maintain_all
from memkeeper.repair.maintain import Outcome


@click.command()
@click.option("--all-projects", is_flag=True, help="Every memory folder on this machine.")
@dry_run_option
@with_place
def maintain(place: Place, all_projects: bool, dry_run: bool) -> None:
    """Make the safe repairs unattended, as one change. Retires nothing."""
    if not all_projects:
        _say_outcome(maintaining.maintain(place.existing_folder(), place.launch, dry_run), dry_run)
        return
    statuses = []
    for visit in maintain_all(dry_run):
        say_visit(visit, dry_run)
        statuses.append(_exit_status(visit))
    if not statuses:
        say("There are no memory folders on this machine yet.")
    sys.exit(max(statuses, default=0))


def _exit_status(visit: Visit) -> int:
    if isinstance(visit.result, Outcome):
        return 0
    if isinstance(visit.result, Locked):
        return 1
    return 2


def say_visit(visit: Visit, dry_run: bool) -> None:
    heading = f"[{visit.number}/{visit.total}] {visit.folder}"
    if not visit.project:
        heading += " (project not known, so paths are not checked)"
    say(heading, "cyan")
    if isinstance(visit.result, Outcome):
        _say_outcome(visit.result, dry_run)
    elif isinstance(visit.result, MemkeeperError | OSError):
        say(describe(visit.result), "red")
    else:
        say(repr(visit.result), "red")


def _say_outcome(outcome: Outcome, dry_run: bool) -> None:
    if outcome.warning:
        say(outcome.warning, "yellow")
    if outcome.change:
        say_steps(outcome.plan.steps)
        say_how_to_undo(outcome.change)
    elif dry_run and outcome.plan.changes:
        say_diff(diff(outcome.plan.changes))
    else:
        say("\n".join([*outcome.plan.steps, "Nothing to change."]))
    if outcome.problems:
        say(f"{count(len(outcome.problems), 'problem needs', 'problems need')} judgement: memkeeper lint")
    if outcome.proposals:
        say(f"{count(len(outcome.proposals), 'proposal')} to edit, merge or retire: memkeeper prune")
