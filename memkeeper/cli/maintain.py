"""`maintain`."""

import sys
from collections.abc import Iterator

import click

from memkeeper.cli import describe
from memkeeper.cli.changing import say_steps
from memkeeper.cli.output import say, say_diff
from memkeeper.cli.place import Place, dry_run_option, with_place
from memkeeper.errors import MemkeeperError
from memkeeper.lock.transitions import Locked
from memkeeper.memory.plan import diff
from memkeeper.repair import maintain as maintaining
from memkeeper.repair.maintain import Outcome
from memkeeper.repo.identity import known_memory_dirs
from memkeeper.text import count


@click.command()
@click.option("--all-projects", is_flag=True, help="Every memory folder on this machine.")
@dry_run_option
@with_place
def maintain(place: Place, all_projects: bool, dry_run: bool) -> None:
    """Make the safe repairs unattended, as one change. Retires nothing."""
    if not all_projects:
        _say_outcome(maintaining.maintain(place.existing_folder(), place.launch, dry_run), dry_run)
        return
    failures = [result for _, _, result in maintain_all(dry_run) if not isinstance(result, Outcome)]
    sys.exit(max((1 if isinstance(failure, Locked) else 2 for failure in failures), default=0))


def maintain_all(dry_run: bool) -> Iterator[tuple[str, str | None, Outcome | Exception]]:
    """Each folder with its project, and the outcome or what stopped it."""
    folders = known_memory_dirs()
    for number, (folder, launch) in enumerate(folders.items(), 1):
        say(
            f"[{number}/{len(folders)}] {folder}" + " (project not known, so paths are not checked)" * (not launch),
            "cyan",
        )
        try:
            outcome = maintaining.maintain(folder, launch, dry_run)
        except Exception as error:  # even a fault of ours in one folder must not cost the others their turn
            say(describe(error) if isinstance(error, MemkeeperError | OSError) else repr(error), "red")
            yield folder, launch, error
        else:
            _say_outcome(outcome, dry_run)
            yield folder, launch, outcome
    if not folders:
        say("There are no memory folders on this machine yet.")


def _say_outcome(outcome: Outcome, dry_run: bool) -> None:
    if outcome.warning:
        say(outcome.warning, "yellow")
    if outcome.change:
        say_steps(outcome.plan.steps)
        say(f"Change {outcome.change}. To reverse it: memkeeper undo", "green")
    elif dry_run and outcome.plan.changes:
        say_diff(diff(outcome.plan.changes))
    else:
        say("\n".join([*outcome.plan.steps, "Nothing to change."]))
    if outcome.problems:
        say(f"{count(len(outcome.problems), 'problem needs', 'problems need')} judgement: memkeeper lint")
    if outcome.proposals:
        say(f"{count(len(outcome.proposals), 'proposal')} to retire or merge: memkeeper prune")
