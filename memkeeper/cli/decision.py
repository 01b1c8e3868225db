"""`decision new` and `decision list`."""

import os
import time

import click

from memkeeper.cli.changing import write_project_files
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, dry_run_option, json_option, not_blank, with_place
from memkeeper.core.text import one_line
from memkeeper.memory.decisions import Decision, decisions_folder, new_decision, read_decisions


@click.group()
def decision() -> None:
    """Keep decisions, with their reasons, in the repository."""


@decision.command()
@click.argument("title", callback=not_blank)
@click.option("--supersedes", type=int, metavar="N", help="The number of the record that this one reverses.")
@dry_run_option
@with_place
def new(place: Place, title: str, supersedes: int | None, dry_run: bool) -> None:
    """Write the outline of the next numbered record."""
    texts = new_decision(decisions_folder(place.root), title, supersedes, time.strftime("%Y-%m-%d"))
    write_project_files(place.root, {**texts}, dry_run)
    if dry_run:
        return
    path, *superseded = texts
    for old in superseded:
        say(f"Marked {old} as superseded.")
    say(f"Now fill in {path}")


@decision.command("list")
@json_option
@with_place
def list_decisions(place: Place, as_json: bool) -> None:
    """List the records with their status."""
    folder = decisions_folder(place.root)
    records = read_decisions(folder)
    if as_json:
        say_json([_as_json(record) for record in records])
    elif records:
        say_table([_row(record) for record in records], right=(0,))
    else:
        say(f"There are no decision records in {folder}.")


def _as_json(record: Decision) -> dict[str, object]:
    return {"number": record.number, "title": record.title, "status": record.status, "file": record.document.name}


def _row(record: Decision) -> list[str]:
    status = one_line(record.status, 30) or "no status"
    if record.successor:
        status = f"Superseded by {record.successor}"
    return [str(record.number), record.title, status, os.path.relpath(record.document.name)]
