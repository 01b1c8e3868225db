"""`retire`, `restore`, `merge`, `adopt` and `report`."""

from typing import IO

import click

from memkeeper.cli.changing import change, resolve_all
from memkeeper.cli.place import Place, dry_run_option, not_blank, with_place
from memkeeper.errors import MemkeeperError, Refused
from memkeeper.history.apply import up_to_date
from memkeeper.memory.entries import plain
from memkeeper.memory.plan import Plan
from memkeeper.repair import adopt as adopting
from memkeeper.repair import merge as merging
from memkeeper.repair import report as reporting
from memkeeper.repair import restore as restoring
from memkeeper.repair import retire as retiring
from memkeeper.repair.recall import recall_change, recall_file


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--reason", required=True, metavar="TEXT", callback=not_blank, help="Why, for the report.")
@click.option("--superseded-by", metavar="FILE", help="The memory that replaces it.")
@dry_run_option
@with_place
def retire(place: Place, files: tuple[str, ...], reason: str, superseded_by: str | None, dry_run: bool) -> None:
    """Move memories to a retired folder, and unlink them."""

    def build(plan: Plan) -> None:
        successor = resolve_all(plan.snapshot, (superseded_by,))[0] if superseded_by else ""
        retiring.retire(plan, resolve_all(plan.snapshot, files, readable=False), reason, successor)

    change(place, f"retire {' '.join(files)}", build, dry_run)


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--change", "changes", type=int, multiple=True, metavar="ID", help="All that this change removed.")
@dry_run_option
@with_place
def restore(place: Place, files: tuple[str, ...], changes: tuple[int, ...], dry_run: bool) -> None:
    """Bring back retired or vanished memories."""
    if not files and not changes:
        raise click.UsageError("Name a FILE, or give --change ID.")

    def build(plan: Plan) -> None:
        with up_to_date(place.folder) as store:
            for number in sorted(changes, reverse=True):
                recall_change(plan, store, store.record(number))
            for file in files:
                if stored := restoring.find_retired(plan, file):
                    restoring.restore(plan, stored)
                elif not recall_file(plan, store, file):
                    raise Refused(f"No retired or vanished memory is called {file}.")

    summary = " ".join(["restore", *files, *(f"--change {number}" for number in changes)])
    change(place, summary, build, dry_run, create=True)


@click.command()
@click.argument("survivor", metavar="KEEP")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
@click.option("--body", type=click.File(encoding="utf-8"), metavar="FILE", help="The merged text; - for stdin.")
@dry_run_option
@with_place
def merge(place: Place, survivor: str, others: tuple[str, ...], body: IO[str] | None, dry_run: bool) -> None:
    """Fold memories into one, and retire the others."""
    try:
        text = body.read() if body else None
    except UnicodeDecodeError:
        raise MemkeeperError("The --body file is not UTF-8.") from None
    if text is not None and not text.strip():
        raise MemkeeperError("The --body file is empty.")

    def build(plan: Plan) -> None:
        merging.merge(plan, resolve_all(plan.snapshot, (survivor,))[0], resolve_all(plan.snapshot, others), text)

    change(place, f"merge {survivor} {' '.join(others)}", build, dry_run)


@click.command()
@click.argument("old_folder", type=click.Path())
@dry_run_option
@with_place
def adopt(place: Place, old_folder: str, dry_run: bool) -> None:
    """Copy in the memory left under a project's old path.

    OLD_FOLDER is that memory folder, or the path that the project had.
    """
    source = adopting.find_old_folder(old_folder)
    change(place, f"adopt {source}", lambda plan: adopting.adopt(plan, source), dry_run, create=True)


@click.command()
@click.argument("lines", metavar="TEXT...", nargs=-1, required=True)
@dry_run_option
@with_place
def report(place: Place, lines: tuple[str, ...], dry_run: bool) -> None:
    """Add lines to today's report."""

    def build(plan: Plan) -> None:
        reporting.add(plan, reporting.MAINTENANCE, [f"- {plain(line)}" for line in lines])
        plan.steps.append(f"Added to {place.folder}/{reporting.retired_folder(plan)}/REPORT.md")

    change(place, "report", build, dry_run)
