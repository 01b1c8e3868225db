"""`decision new` and `decision list`."""

import os
import time

import click

from memkeeper.cli.changing import write_project_files
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, dry_run_option, json_option, not_blank, with_place
from memkeeper.memory.decisions import decisions_folder, new_decision, read_decisions
from memkeeper.text import one_line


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
    if not dry_run:
        path, *superseded = texts
        say("\n".join([*(f"Marked {old} as superseded." for old in superseded), f"Now fill in {path}"]))


@decision.command("list")
@json_option
@with_place
def list_decisions(place: Place, as_json: bool) -> None:
    """List the records with their status."""
    folder = decisions_folder(place.root)
    found = read_decisions(folder)
    if as_json:
        say_json([{"number": d.number, "title": d.title, "status": d.status, "file": d.document.name} for d in found])
    elif found:
        successors = (next(iter(d.references("superseded by")), None) for d in found)
        statuses = [
            f"Superseded by {n}" if n else one_line(d.status, 30) for d, n in zip(found, successors, strict=True)
        ]
        rows = zip(found, statuses, strict=True)
        say_table([[str(d.number), d.title, s or "no status", os.path.relpath(d.document.name)] for d, s in rows], (0,))
    else:
        say(f"There are no decision records in {folder}.")
