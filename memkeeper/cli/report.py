"""`report`."""

import click

from memkeeper.cli.changing import change
from memkeeper.cli.output import say
from memkeeper.cli.place import Place, dry_run_option, with_place
from memkeeper.memory.entries import plain
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair import report as reporting


@click.command()
@click.argument("lines", metavar="[TEXT]...", nargs=-1)
@dry_run_option
@with_place
def report(place: Place, lines: tuple[str, ...], dry_run: bool) -> None:
    """Show the latest report, or add lines to today's."""
    if not lines:
        name, text = reporting.latest(Plan(Snapshot.read(place.existing_folder())))
        say(f"{place.folder}/{name}", "cyan", aside=True)
        say(text.rstrip())
        return

    def build(plan: Plan) -> None:
        reporting.add(plan, reporting.MAINTENANCE, [f"- {plain(line)}" for line in lines])
        plan.steps.append(f"Added to {place.folder}/{reporting.todays_name(plan)}")

    change(place, "report", build, dry_run)
