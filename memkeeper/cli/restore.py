"""`restore` and `adopt`."""

import click

from memkeeper.cli.changing import change, say_steps
from memkeeper.cli.history import folder_with_history, say_any_damage
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, dry_run_option, json_option, with_place
from memkeeper.history.apply import up_to_date
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair import adopt as adopting
from memkeeper.repair import restore as restoring
from memkeeper.repair.adopt_past import adopt_handoffs, adopt_history


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option(
    "--change",
    "numbers",
    type=int,
    multiple=True,
    metavar="ID",
    help="All that this change removed, or with FILE, the file as it was before the change.",
)
@json_option
@dry_run_option
@with_place
def restore(place: Place, files: tuple[str, ...], numbers: tuple[int, ...], as_json: bool, dry_run: bool) -> None:
    """Bring back a retired or vanished memory, or an earlier version.

    With no FILE and no --change, list what can be brought back.
    """
    if not files and not numbers:
        _list_restorable(folder_with_history(place), as_json)
        say_any_damage(place.folder)
        return
    if as_json:
        raise click.UsageError("--json goes with the list: leave out FILE and --change.")

    def build(plan: Plan) -> None:
        with up_to_date(place.folder) as store:
            restoring.restore(plan, store, files, numbers)

    summary = " ".join(["restore", *files, *(f"--change {number}" for number in numbers)])
    change(place, summary, build, dry_run, create=True)
    say_any_damage(place.folder)


def _list_restorable(folder: str, as_json: bool) -> None:
    with up_to_date(folder) as store:
        items = restoring.restorable(Plan(Snapshot.read(folder)), store)
    if as_json:
        say_json([item._asdict() for item in items])
    elif items:
        say_table([[item.file, item.date, _how_it_left(item)] for item in items])
        say("To bring one back: memkeeper restore FILE", aside=True)
    else:
        say("No memory is retired or has vanished.")


def _how_it_left(item: restoring.Restorable) -> str:
    if not item.retired_to:
        return f"removed in change {item.change}"
    if not item.reason:
        return "retired"
    return f"retired: {item.reason}"


@click.command()
@click.argument("old_folder", type=click.Path())
@dry_run_option
@with_place
def adopt(place: Place, old_folder: str, dry_run: bool) -> None:
    """Copy in memory from a project's old path or another machine.

    OLD_FOLDER is that memory folder, or the path that the project had. Run it again to take later edits.
    """
    source = adopting.find_old_folder(old_folder)
    brought: list[str] = []

    def build(plan: Plan) -> None:
        with up_to_date(place.folder) as store:
            renames = adopting.adopt(plan, store, source)
        # Before the change itself is recorded, as these came before it.
        brought.extend(adopt_history(place.folder, source, renames, dry_run))

    change(place, f"adopt {source}", build, dry_run, create=True)
    say_steps([*dict.fromkeys(brought), *adopt_handoffs(place.root, source, old_folder, dry_run)])
