"""`retire`, and the commands that retire a memory once its text has a new home: `merge` and `promote`."""

from typing import IO

import click

from memkeeper.cli.changing import change, scope_of
from memkeeper.cli.place import Place, dry_run_option, not_blank, with_place
from memkeeper.core import utf8
from memkeeper.core.errors import MemkeeperError
from memkeeper.memory.lookup import resolve_all
from memkeeper.memory.plan import Plan
from memkeeper.repair import merge as merging
from memkeeper.repair import promote as promoting
from memkeeper.repair import retire as retiring
from memkeeper.repair.supersede import supersede


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--reason", required=True, metavar="TEXT", callback=not_blank, help="Why, for the report.")
@click.option("--superseded-by", metavar="FILE", help="The memory that replaces it, to name beside each reference.")
@dry_run_option
@with_place
def retire(place: Place, files: tuple[str, ...], reason: str, superseded_by: str | None, dry_run: bool) -> None:
    """Move memories to a retired folder, and unlink them."""

    def build(plan: Plan) -> None:
        names = resolve_all(plan.snapshot, files, readable=False)
        if superseded_by:
            [successor] = resolve_all(plan.snapshot, (superseded_by,))
            supersede(plan, names, reason, successor, scope_of(place, plan.snapshot).project)
        else:
            retiring.retire(plan, names, reason)

    change(place, f"retire {' '.join(files)}", build, dry_run)


@click.command()
@click.argument("survivor", metavar="KEEP")
@click.argument("others", metavar="OTHER...", nargs=-1, required=True)
@click.option("--body", type=click.File("rb"), metavar="FILE", help="The merged text; - for stdin.")
@dry_run_option
@with_place
def merge(place: Place, survivor: str, others: tuple[str, ...], body: IO[bytes] | None, dry_run: bool) -> None:
    """Fold memories into one, and retire the others."""
    text = _read_body(body) if body else None

    def build(plan: Plan) -> None:
        [keep] = resolve_all(plan.snapshot, (survivor,))
        merging.merge(plan, keep, resolve_all(plan.snapshot, others), text, scope_of(place, plan.snapshot).project)

    change(place, f"merge {survivor} {' '.join(others)}", build, dry_run)


def _read_body(body: IO[bytes]) -> str:
    text = utf8.decode(body.read(), "The --body file")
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
        promoting.promote(plan, name, scope, place.launch, scope_of(place, plan.snapshot).project)

    change(place, f"promote {file} --to {scope}", build, dry_run)
