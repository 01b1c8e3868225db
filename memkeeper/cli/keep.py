"""`keep`."""

import click

from memkeeper.cli.changing import change, scope_of
from memkeeper.cli.place import Place, dry_run_option, not_blank, with_place
from memkeeper.memory.lookup import resolve_all
from memkeeper.memory.plan import Plan
from memkeeper.repair import keep as keeping


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--unsure", metavar="REASON", callback=not_blank, help='Put it on the "kept but unsure" list.')
@dry_run_option
@with_place
def keep(place: Place, files: tuple[str, ...], unsure: str | None, dry_run: bool) -> None:
    """Record that memories were re-checked, and still hold.

    That settles what speaks against them, until their text or the evidence changes.
    """

    def build(plan: Plan) -> None:
        keeping.keep(plan, scope_of(place, plan.snapshot), resolve_all(plan.snapshot, files), unsure)

    change(place, f"keep {' '.join(files)}", build, dry_run)
