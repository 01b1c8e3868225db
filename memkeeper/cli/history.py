"""`log`, `diff`, `undo` and `purge`."""

import os
import shlex
import sys
import time
from functools import partial
from itertools import islice

import click

from memkeeper.cli.changing import change
from memkeeper.cli.output import say, say_diff, say_json, say_table
from memkeeper.cli.place import Place, dry_run_option, json_option, with_place
from memkeeper.core.errors import Refused
from memkeeper.core.text import count, one_line, some
from memkeeper.history.apply import history, up_to_date
from memkeeper.history.locations import as_planned, own_changes
from memkeeper.history.losses import damage_notice
from memkeeper.history.past import past_of
from memkeeper.history.records import Record
from memkeeper.history.store import LostVersion
from memkeeper.history.summaries import summary_of
from memkeeper.history.undo import change_to_undo, latest_changes, plan_undo, removed_by, undone
from memkeeper.history.watch import history_path
from memkeeper.lock.record import current_caller
from memkeeper.memory import plan as planning
from memkeeper.memory.plan import Change, Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair import purge as purging
from memkeeper.repair.restore import locate


def folder_with_history(place: Place) -> str:
    """A folder that was deleted still has its history."""
    if os.path.isdir(history_path(place.folder)):
        return place.folder
    return place.existing_folder()


def say_any_damage(folder: str) -> None:
    with history(folder) as store:
        for notice in damage_notice(store):
            say(notice, "yellow", aside=True)


def _row(record: Record, summary: str, is_undone: bool = False) -> list[str]:
    when = time.strftime("%Y-%m-%d %H:%M", time.localtime(record.time))
    if is_undone:
        summary += " (undone)"
    return [str(record.id), when, summary, record.author or "unknown"]


def _fields(record: Record, is_undone: bool) -> dict[str, object]:
    return {**record._asdict(), "files": [file.name for file in record.files], "undone": is_undone}


@click.command()
@click.argument("file", required=False)
@click.option("-n", "--limit", type=click.IntRange(1), default=30, show_default=True, help="How many to list.")
@json_option
@with_place
def log(place: Place, file: str | None, limit: int, as_json: bool) -> None:
    """List the changes to memory, or to one FILE, whoever made them."""
    folder = folder_with_history(place)
    if file is None:
        _log_folder(folder, limit, as_json)
    else:
        _log_file(folder, file, limit, as_json)
    say_any_damage(folder)


def _log_folder(folder: str, limit: int, as_json: bool) -> None:
    with up_to_date(folder) as store:
        records = list(islice(store.newest_first(), limit))
    undone_ids = undone(records)
    if as_json:
        say_json([_fields(record, record.id in undone_ids) for record in records])
    elif records:
        say_table([_row(record, summary_of(record), record.id in undone_ids) for record in records], right=(0,))
    else:
        say("No changes have been recorded yet.")


def _log_file(folder: str, written: str, limit: int, as_json: bool) -> None:
    with up_to_date(folder) as store:
        name = locate(Plan(Snapshot.read(folder)), store, written)
        steps = list(islice(past_of(store, name), limit))
        undone_ids = undone(store.newest_first())
        actions = [step.describe(store) for step in steps]
    if as_json:
        entries = [_fields(step.record, step.record.id in undone_ids) for step in steps]
        say_json([{**entry, "action": action} for entry, action in zip(entries, actions, strict=True)])
    elif steps:
        records = [step.record for step in steps]
        rows = [_row(record, action, record.id in undone_ids) for record, action in zip(records, actions, strict=True)]
        say_table(rows, right=(0,))
        say(f"To bring it back as it was before change N: memkeeper restore {shlex.quote(name)} --change N", aside=True)
    else:
        say(f"No changes to {name} have been recorded yet.")


@click.command()
@click.argument("number", metavar="[ID]", type=int, required=False)
@with_place
def diff(place: Place, number: int | None) -> None:
    """Show one change, or the latest."""
    with up_to_date(folder_with_history(place)) as store:
        if not store.ids():
            raise Refused("No changes have been recorded yet.")
        record = store.record(store.ids()[-1] if number is None else number)
        changes: dict[str, Change] = {}
        left_out = dict.fromkeys(record.purged, "purged")
        for file in own_changes(record):
            try:
                changes.update([as_planned(store, file)])
            except LostVersion:
                left_out[file.name] = "a version is damaged or no longer kept"
    say_table([_row(record, summary_of(record))])
    say_diff(planning.diff(changes))
    for name, why in left_out.items():
        say(one_line(f"{name}: {why}"))
    say_any_damage(place.folder)


@click.command()
@click.argument("number", metavar="[ID]", type=int, required=False)
@dry_run_option
@with_place
def undo(place: Place, number: int | None, dry_run: bool) -> None:
    """Reverse one change, or the latest. Repeat it to go further back."""
    folder = folder_with_history(place)
    numbers = _latest_numbers(folder, may_ask=not dry_run) if number is None else [number]
    if dry_run:
        change(place, "undo", partial(_plan_undos, numbers), dry_run, create=True)
    else:
        for each in numbers:  # a record for each, so that each can be redone
            change(place, "undo", partial(_plan_undos, [each]), dry_run, create=True)
    say_any_damage(folder)


def _plan_undos(numbers: list[int], plan: Plan) -> None:
    with up_to_date(plan.folder) as store:
        for number in numbers:
            plan_undo(plan, store, change_to_undo(store, number))


def _latest_numbers(folder: str, may_ask: bool) -> list[int]:
    """Whoever types a bare `undo` may not know that something was saved after their own last command."""
    with up_to_date(folder) as store:
        records = latest_changes(store)
    latest = records[0]
    numbers = [record.id for record in records]
    if latest.is_by(current_caller().author):
        return numbers
    preview = Plan(Snapshot.read(folder))
    _plan_undos(numbers, preview)
    removed = removed_by(preview)
    if removed:
        who = latest.author or "made outside memkeeper"
        say(one_line(f"The latest change, {latest.id}, is not yours ({who})."), "yellow")
        say(f"Undoing it removes {some(removed, 30)}.", "yellow")
        if may_ask and sys.stdin.isatty() and sys.stdout.isatty():
            click.confirm("Undo it?", abort=True)
    return numbers


@click.command()
@click.argument("file")
@dry_run_option
@with_place
def purge(place: Place, file: str, dry_run: bool) -> None:
    """Erase one file's past, and every stored copy of its credentials."""
    purged = purging.purge(folder_with_history(place), place.root, file, dry_run)
    took, erased = ("Would take", "Would erase") if dry_run else ("Took", "Erased")
    for name in purged.retired:
        say(one_line(f"{took} the credential out of {name}."))
    if purged.versions:
        say(one_line(f"{erased} {count(purged.versions, 'past version')} of {purged.name}."))
    if purged.others:
        say(f"{took} the credential out of {count(purged.others, 'other file')} that memkeeper keeps.")
    for path in purged.elsewhere:
        say(one_line(f"{path} holds it too. Edit it out there."), "yellow")
