"""`retire`, `restore`, `merge`, `promote`, `adopt` and `report`."""

from typing import IO

import click

from memkeeper.cli.changing import change, say_steps
from memkeeper.cli.history import folder_with_history, say_any_damage
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, dry_run_option, json_option, not_blank, with_place
from memkeeper.core.errors import MemkeeperError
from memkeeper.history.apply import up_to_date
from memkeeper.memory.entries import plain
from memkeeper.memory.lookup import resolve_all
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair import adopt as adopting
from memkeeper.repair import merge as merging
from memkeeper.repair import promote as promoting
from memkeeper.repair import report as reporting
from memkeeper.repair import restore as restoring
from memkeeper.repair import retire as retiring
from memkeeper.repair.adopt_past import adopt_handoffs, adopt_history


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--reason", required=True, metavar="TEXT", callback=not_blank, help="Why, for the report.")
@click.option("--superseded-by", metavar="FILE", help="The memory that replaces it.")
@dry_run_option
@with_place
def retire(place: Place, files: tuple[str, ...], reason: str, superseded_by: str | None, dry_run: bool) -> None:
    """Move memories to a retired folder, and unlink them."""

    def build(plan: Plan) -> None:
        successor = ""
        if superseded_by:
            [successor] = resolve_all(plan.snapshot, (superseded_by,))
        retiring.retire(plan, resolve_all(plan.snapshot, files, readable=False), reason, successor)

    change(place, f"retire {' '.join(files)}", build, dry_run)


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
@click.argument("survivor", metavar="KEEP")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
@click.option("--body", type=click.File(encoding="utf-8"), metavar="FILE", help="The merged text; - for stdin.")
@dry_run_option
@with_place
def merge(place: Place, survivor: str, others: tuple[str, ...], body: IO[str] | None, dry_run: bool) -> None:
    """Fold memories into one, and retire the others."""
    text = _read_body(body) if body else None

    def build(plan: Plan) -> None:
        [keep] = resolve_all(plan.snapshot, (survivor,))
        merging.merge(plan, keep, resolve_all(plan.snapshot, others), text)

    change(place, f"merge {survivor} {' '.join(others)}", build, dry_run)


def _read_body(body: IO[str]) -> str:
    try:
        text = body.read()
    except UnicodeDecodeError:
        raise MemkeeperError("The --body file is not UTF-8.") from None
    if not text.strip():
        raise MemkeeperError("The --body file is empty.")
    return text


@click.command()
@click.argument("file")
@click.option(
    "--to",
    "scope",
    type=click.Choice(promoting.SCOPES),
    required=True,
    help="The project's .claude/rules/, for the team, or your own rules, for every project.",
)
@dry_run_option
@with_place
def promote(place: Place, file: str, scope: str, dry_run: bool) -> None:
    """Move a memory into a rules folder, with its triggers."""

    def build(plan: Plan) -> None:
        [name] = resolve_all(plan.snapshot, (file,))
        promoting.promote(plan, name, scope, place.root)

    change(place, f"promote {file} --to {scope}", build, dry_run)


@click.command()
@click.argument("old_folder", type=click.Path())
@dry_run_option
@with_place
def adopt(place: Place, old_folder: str, dry_run: bool) -> None:
    """Copy in the memory of a project's old path, or of another machine.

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
