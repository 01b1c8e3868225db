"""`handoff new`, `handoff show` and `handoff done`."""

import os
import time

import click

from memkeeper.cli.changing import write_project_files
from memkeeper.cli.output import say
from memkeeper.cli.place import Place, dry_run_option, with_place
from memkeeper.errors import Refused
from memkeeper.handoff.outline import archive, hide_from_git, outline
from memkeeper.handoff.reader import PLACES, find_handoff, present, read_handoff


@click.group()
def handoff() -> None:
    """Pass a half-finished task to the next session."""


def _replace(root: str, texts: dict[str, str | None], dry_run: bool) -> None:
    copies = [
        archive(root, path) for path in texts if not dry_run and os.path.isfile(path) and not os.path.islink(path)
    ]
    write_project_files(root, texts, dry_run)
    for copy in copies:
        say(f"The old handoff is kept at {copy}")


@handoff.command()
@dry_run_option
@with_place
def new(place: Place, dry_run: bool) -> None:
    """Write the outline of HANDOFF.md, with its State from git."""
    path = os.path.join(place.root, PLACES[0])
    _replace(place.root, {path: outline(place.root)}, dry_run)
    if not dry_run:
        if warning := hide_from_git(place.root, path):
            say(warning, "yellow")
        say(f"Now fill in {path}")


@handoff.command()
@with_place
def show(place: Place) -> None:
    """Print what a new session would be told."""
    path = find_handoff(place.root)
    say((path and present(place.root, read_handoff(place.root, path), time.time())) or "There is no handoff here.")


@handoff.command()
@dry_run_option
@with_place
def done(place: Place, dry_run: bool) -> None:
    """Archive the handoff, so that no more sessions read it."""
    paths = [path for name in PLACES if os.path.isfile(path := os.path.join(place.root, name))]
    if not paths:
        raise Refused("There is no handoff here.")
    _replace(place.root, dict.fromkeys(paths), dry_run)
