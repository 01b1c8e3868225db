"""`log`, `diff`, `undo` and `purge`."""

import os
import time

import click

from memkeeper.cli.changing import change, resolve
from memkeeper.cli.output import say, say_diff, say_json, say_table
from memkeeper.cli.place import Place, dry_run_option, json_option, with_place
from memkeeper.errors import MemkeeperError, Refused
from memkeeper.history import purge as purging
from memkeeper.history.apply import up_to_date
from memkeeper.history.store import Record
from memkeeper.history.undo import plan_undo, undone
from memkeeper.history.watch import history_path
from memkeeper.memory import plan as planning
from memkeeper.memory.snapshot import Snapshot
from memkeeper.text import count


def _folder(place: Place) -> str:
    """A folder that was deleted still has its history."""
    return place.folder if os.path.isdir(history_path(place.folder)) else place.existing_folder()


def _row(record: Record, reversed_ids: set[int]) -> list[str]:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(record.time))
    summary = f"undo {record.undoes}" if record.undoes else record.summary
    return [str(record.id), when, record.author or "unknown", summary + " (undone)" * (record.id in reversed_ids)]


@click.command()
@click.option("-n", "--limit", type=click.IntRange(1), default=30, show_default=True, help="How many to list.")
@json_option
@with_place
def log(place: Place, limit: int, as_json: bool) -> None:
    """List the changes to memory, whoever made them."""
    with up_to_date(_folder(place)) as store:
        records = [store.record(number) for number in store.ids()[: -limit - 1 : -1]]
    reversed_ids = undone(records)
    if as_json:
        fields = (
            {**r.model_dump(), "files": [f.name for f in r.files], "undone": r.id in reversed_ids} for r in records
        )
        say_json(list(fields))
    elif records:
        say_table([_row(record, reversed_ids) for record in records], right=(0,))
    else:
        say("No changes have been recorded yet.")


@click.command()
@click.argument("number", metavar="[ID]", type=int, required=False)
@with_place
def diff(place: Place, number: int | None) -> None:
    """Show one change, or the latest."""
    with up_to_date(_folder(place)) as store:
        if not store.ids():
            raise Refused("No changes have been recorded yet.")
        record = store.record(store.ids()[-1] if number is None else number)
        changes = store.changes(record)
    say_table([_row(record, set())])
    say_diff(planning.diff(changes))
    for name in record.purged:
        say(f"{name}: purged")


@click.command()
@click.argument("number", metavar="[ID]", type=int, required=False)
@dry_run_option
@with_place
def undo(place: Place, number: int | None, dry_run: bool) -> None:
    """Reverse one change, or the latest. Repeat it to go further back."""

    def build(plan: planning.Plan) -> None:
        with up_to_date(_folder(place)) as store:
            plan_undo(plan, store, number)

    change(place, "undo", build, dry_run, create=True)


@click.command()
@click.argument("file")
@dry_run_option
@with_place
def purge(place: Place, file: str, dry_run: bool) -> None:
    """Erase one file's past from the history, after a leaked secret."""
    snapshot = Snapshot.read(_folder(place))
    try:
        name = resolve(snapshot, file)
    except MemkeeperError:  # it may be only in the history by now
        name = file.removesuffix(".md") + ".md"
    with up_to_date(place.folder) as store:
        versions, holding = purging.purge(store, name, dry_run)
    say(f"{'Would erase' if dry_run else 'Erased'} {count(versions, 'past version')} of {name}.")
    if holding:
        raise Refused(f"{', '.join(holding)} still holds a credential.", "Edit it out, then purge each of those files.")
