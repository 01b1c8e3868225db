"""`handoff new`, `list`, `show`, `take` and `done`."""

import os
import time

import click

from memkeeper.cli.changing import write_project_files
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, dry_run_option, json_option, with_place
from memkeeper.core.text import count, duration
from memkeeper.handoff import actions
from memkeeper.handoff.copies import OPEN
from memkeeper.handoff.outline import hide_from_git, outline
from memkeeper.handoff.watch import NAME

_PUT_AWAY_SHOWN = 10
_number_argument = click.argument("number", type=int, required=False, metavar="[N]")


@click.group()
def handoff() -> None:
    """Pass a half-finished task to the next session."""


def _write(root: str, path: str, text: str, dry_run: bool) -> None:
    if dry_run:
        write_project_files(root, {path: text}, dry_run)
        return
    old = actions.make_room(root, path)
    write_project_files(root, {path: text}, dry_run)
    if old:
        say(f"The old handoff is kept at {old.file}")
    warning = hide_from_git(root, path)
    if warning:
        say(warning, "yellow")


@handoff.command()
@dry_run_option
@with_place
def new(place: Place, dry_run: bool) -> None:
    """Write the outline of HANDOFF.md, with its State from git."""
    path = os.path.join(place.root, NAME)
    _write(place.root, path, outline(place.root), dry_run)
    if not dry_run:
        say(f"Now fill in {path}")


@handoff.command("list")
@click.option("--all", "everything", is_flag=True, help=f"Show more than the last {_PUT_AWAY_SHOWN} put away.")
@json_option
@with_place
def list_handoffs(place: Place, everything: bool, as_json: bool) -> None:
    """List the handoffs of all worktrees, removed ones too."""
    found = actions.listing(place.root)
    if as_json:
        say_json([listed._asdict() for listed in found])
        return
    if not found:
        say("There are no handoffs in this project.")
        return
    put_away = [listed for listed in found if listed.status != OPEN]
    hidden = set() if everything else set(put_away[_PUT_AWAY_SHOWN:])
    rows = [_row(listed) for listed in found if listed not in hidden]
    say_table([["N", "Age", "Status", "Checkout", "Branch", "About"], *rows], right=(0,))
    if hidden:
        say(f"To see {count(len(hidden), 'older one')} too: memkeeper handoff list --all")
    say("To read one: memkeeper handoff show N. To carry on with it here: memkeeper handoff take N", aside=True)


def _row(listed: actions.Listed) -> list[str]:
    status = listed.status
    if listed.in_file:
        status += f", in {NAME}"
    if listed.own:
        status += ", this session's"
    checkout = os.path.basename(listed.checkout)
    if listed.checkout_removed:
        checkout += " (removed)"
    age = duration(time.time() - listed.written)
    return [str(listed.number), age, status, checkout, listed.branch, listed.title]


@handoff.command()
@_number_argument
@with_place
def show(place: Place, number: int | None) -> None:
    """Print what a new session would be told, or handoff N."""
    say(actions.shown(place.root, number) or "There is no handoff here.")


@handoff.command()
@click.argument("number", type=int, metavar="N")
@dry_run_option
@with_place
def take(place: Place, number: int, dry_run: bool) -> None:
    """Make handoff N this checkout's HANDOFF.md."""
    path, text = actions.to_take_up(place.root, number)
    _write(place.root, path, text, dry_run)
    if not dry_run:
        actions.mark_taken_up(place.root, number, path)
        say(f"Handoff {number} is now in {path}. The next new session here gets it.")


@handoff.command()
@_number_argument
@dry_run_option
@with_place
def done(place: Place, number: int | None, dry_run: bool) -> None:
    """Put away the handoff, or handoff N, so that no more sessions read it."""
    chosen, paths = actions.to_finish(place.root, number, dry_run)
    write_project_files(place.root, dict.fromkeys(paths), dry_run)
    if not dry_run:
        for copy in actions.mark_done(place.root, chosen, paths):
            say(f"The old handoff is kept at {copy.file}")
    elif chosen:
        say(f"Would put away handoff {chosen.number}.")
