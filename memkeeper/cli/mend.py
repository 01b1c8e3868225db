"""`fix`, `index` and `keep`."""

import click

from memkeeper.cli.changing import change, check_of, resolve_all
from memkeeper.cli.output import say, say_finding
from memkeeper.cli.place import Place, dry_run_option, not_blank, with_place
from memkeeper.lint.rules import PROBLEM, RULES
from memkeeper.lint.runner import run
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair import fix as fixing
from memkeeper.repair import keep as keeping
from memkeeper.repair.fit import fit as fit_index
from memkeeper.repair.index import repair_indexes
from memkeeper.text import count


def _say_what_is_left(place: Place, family: str = "") -> None:
    rules = (rule for rule in RULES.values() if rule.severity == PROBLEM and rule.id.startswith(family))
    if left := run(check_of(place, Snapshot.read(place.folder)), rules):
        say(f"\n{count(len(left), 'problem is', 'problems are')} left:")
        for finding in left:
            say_finding(finding)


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
        lambda plan: fixing.fix(plan, check_of(place, plan.snapshot), unsafe, instructions),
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
        repair_indexes(plan, check_of(place, plan.snapshot))
        if fit:
            fit_index(plan)

    change(place, "index --fit" if fit else "index", build, dry_run)
    if not dry_run:
        _say_what_is_left(place, "index-")


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--unsure", metavar="REASON", callback=not_blank, help='Put it on the "kept but unsure" list.')
@dry_run_option
@with_place
def keep(place: Place, files: tuple[str, ...], unsure: str | None, dry_run: bool) -> None:
    """Record that memories were re-checked, which quiets their notes."""

    def build(plan: Plan) -> None:
        keeping.keep(plan, check_of(place, plan.snapshot), resolve_all(plan.snapshot, files), unsure)

    change(place, f"keep {' '.join(files)}", build, dry_run)
