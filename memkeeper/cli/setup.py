"""`install`, `uninstall`, `doctor`, `completion` and `demo`."""

import os
import sys
from collections.abc import Iterable

import click
from click.shell_completion import get_completion_class

from memkeeper.claude.folders import memory_is_on
from memkeeper.cli.changing import scope_of
from memkeeper.cli.failures import describe
from memkeeper.cli.findings import say_report
from memkeeper.cli.output import say, say_json
from memkeeper.cli.place import Place, dry_run_option, json_option, with_place
from memkeeper.core.errors import MemkeeperError
from memkeeper.install import installer
from memkeeper.install.demo import demo_scope
from memkeeper.install.diagnosis import Diagnosis
from memkeeper.install.doctor import diagnose
from memkeeper.install.doctor_settings import diagnose_settings
from memkeeper.lint.runner import run
from memkeeper.memory.snapshot import Snapshot

_COLOURS = {"ok": "green", "note": "yellow", "fault": "red"}


@click.command()
@click.option("--scope", type=click.Choice(installer.SCOPES), default="user", show_default=True, help="Which settings.")
@click.option("--outside-sandbox", is_flag=True, help="Let Claude run memkeeper outside its sandbox.")
@dry_run_option
@with_place
def install(place: Place, scope: str, outside_sandbox: bool, dry_run: bool) -> None:
    """Add the hooks and skills to Claude Code."""
    for line in installer.install(scope, place.launch, dry_run, outside_sandbox):
        say(line)
    _say_diagnoses(diagnose_settings(place.launch))
    if dry_run or not memory_is_on(place.launch):
        return
    try:
        _say_first_look(place)
    except (MemkeeperError, OSError) as error:  # the install itself has worked
        say(f"This project's memory could not be checked: {describe(error)}")


def _say_first_look(place: Place) -> None:
    if not os.path.isdir(place.folder):
        say(f"\n{place.launch} has no memory folder yet. In a project that has one, try `memkeeper status`.")
        return
    scope = scope_of(place, Snapshot.read(place.folder))
    say("\nThis project's memory:")
    say_report(scope, run(scope))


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
    found = list(diagnose(place.folder, place.launch))
    if as_json:
        say_json([diagnosis._asdict() for diagnosis in found])
    else:
        _say_diagnoses(found)
    if any(diagnosis.status == "fault" for diagnosis in found):
        sys.exit(1)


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
    every_command = click.get_current_context().find_root().command
    click.echo(completer(every_command, {}, "memkeeper", "_MEMKEEPER_COMPLETE").source())


@click.command()
def demo() -> None:
    """Lint a small sample project. Changes nothing of yours."""
    with demo_scope() as scope:
        say("A sample project has moved on, and its memory has not. `memkeeper lint` says:\n")
        say_report(scope, run(scope))
