"""`fix` and `index`."""

import click

from memkeeper.cli.changing import change, scope_of
from memkeeper.cli.findings import say_findings
from memkeeper.cli.output import say, say_gaps
from memkeeper.cli.place import Place, dry_run_option, with_place
from memkeeper.core.text import count
from memkeeper.lint.runner import problems
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair import fix as fixing
from memkeeper.repair.index import fit_unless_in_conflict, repair_indexes, say_what_stays_unlisted


def _say_what_is_left(place: Place, family: str = "") -> None:
    scope = scope_of(place, Snapshot.read(place.folder))
    left = problems(scope, family)
    if left:
        say(f"\n{count(len(left), 'problem is', 'problems are')} left:")
        say_findings(scope, left)
    say_gaps(scope.gaps)


@click.command()
@click.option("--unsafe", is_flag=True, help="Also make the fixes that are guesses.")
@click.option("--instructions", is_flag=True, help="Also fix the project's CLAUDE.md and rules.")
@dry_run_option
@with_place
def fix(place: Place, unsafe: bool, instructions: bool, dry_run: bool) -> None:
    """Make the safe fixes, and list what is left."""
    change(
        place,
        "fix",
        lambda plan: fixing.fix(plan, scope_of(place, plan.snapshot), unsafe, instructions),
        dry_run,
        create=instructions,
    )
    if not dry_run:
        _say_what_is_left(place)


@click.command()
@click.option("--fit", is_flag=True, help="Also bring MEMORY.md under the client's limits.")
@dry_run_option
@with_place
def index(place: Place, fit: bool, dry_run: bool) -> None:
    """Add missing index entries, and take out dead and repeated ones."""

    def build(plan: Plan) -> None:
        scope = scope_of(place, plan.snapshot)
        repair_indexes(plan, scope)
        say_what_stays_unlisted(plan, scope)
        if fit:
            fit_unless_in_conflict(plan)

    change(place, "index --fit" if fit else "index", build, dry_run)
    if not dry_run:
        _say_what_is_left(place, "index-")
