"""`install`, `uninstall`, `doctor`, `completion` and `demo`."""

import os
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from memkeeper.claude.folders import memory_is_on
from memkeeper.cli import cli, describe
from memkeeper.cli.lint import say_report
from memkeeper.cli.output import say, say_json
from memkeeper.cli.place import Place, dry_run_option, json_option, with_place
from memkeeper.config import Config
from memkeeper.errors import MemkeeperError
from memkeeper.lint.check import Check
from memkeeper.lint.runner import checked_config, run
from memkeeper.memory.snapshot import Snapshot
from memkeeper.setup import installer
from memkeeper.setup.demo import build_demo
from memkeeper.setup.doctor import Diagnosis, diagnose, settings_faults

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


@click.command()
@click.option("--scope", type=click.Choice(installer.SCOPES), default="user", show_default=True, help="Which settings.")
@dry_run_option
@with_place
def install(place: Place, scope: str, dry_run: bool) -> None:
    """Add the hooks and skills to Claude Code."""
    for line in installer.install(scope, place.launch, dry_run):
        say(line)
    _say_diagnoses(settings_faults(place.launch))
    if dry_run or not memory_is_on(place.launch):
        return
    if not os.path.isdir(place.folder):
        say(f"\n{place.launch} has no memory folder yet. In a project that has one, try `memkeeper status`.")
        return
    try:
        check = Check(Snapshot.read(place.folder), place.launch, checked_config(place.folder))
        say("\nThis project's memory:")
        say_report(check, run(check))
    except (MemkeeperError, OSError) as error:  # the install itself has worked
        say(f"This project's memory could not be checked: {describe(error)}")


@click.command()
@click.option("--scope", type=click.Choice(installer.SCOPES), help="Only these settings.  [default: all of yours]")
@dry_run_option
@with_place
def uninstall(place: Place, scope: str | None, dry_run: bool) -> None:
    """Remove the hooks, skills and schedule. Memories stay."""
    for line in installer.uninstall(scope, place.launch, dry_run):
        say(line)


@click.command()
@json_option
@with_place
def doctor(place: Place, as_json: bool) -> None:
    """Run the installed hooks for real, and say what is wrong."""
    found = list(diagnose(place.launch))
    try:
        checked_config(place.folder)
    except MemkeeperError as error:
        found.append(Diagnosis("fault", str(error), error.hint or "Correct the file."))
    if as_json:
        say_json([diagnosis._asdict() for diagnosis in found])
    else:
        _say_diagnoses(found)
    sys.exit(int(any(diagnosis.status == "fault" for diagnosis in found)))


def _say_diagnoses(found: Iterable[Diagnosis]) -> None:
    for status, message, remedy in found:
        say(f"{status:<6}{message}", _COLOURS[status])
        if remedy:
            say(f"      {remedy}")


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the tab-completion script for a shell."""
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(cli, {}, "memkeeper", "_MEMKEEPER_COMPLETE").source())


@click.command()
def demo() -> None:
    """Lint a small sample project. Changes nothing of yours."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["CLAUDE_CONFIG_DIR"] = scratch
        memory, project = build_demo(Path(scratch))
        say("A sample project has moved on, and its memory has not. `memkeeper lint` says:\n")
        check = Check(Snapshot.read(str(memory)), str(project), Config())
        say_report(check, run(check))
