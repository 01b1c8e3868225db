"""The options that commands share, and the folder and project they lead to."""

import functools
import os
from collections.abc import Callable
from typing import Any, NamedTuple

import click

from memkeeper.claude import settings
from memkeeper.claude.folders import checkout_root, memory_dir, project_root
from memkeeper.cli.output import say
from memkeeper.core.command_line import launch_dir
from memkeeper.core.errors import MemkeeperError
from memkeeper.history.apply import complete_interrupted
from memkeeper.history.watch import PENDING, history_path
from memkeeper.lock.record import current_caller
from memkeeper.lock.transitions import was_interrupted
from memkeeper.project.small_files import read_small_file

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
dry_run_option = click.option("--dry-run", is_flag=True, help="Print the diff and change nothing.")


def not_blank(_context: click.Context, _parameter: click.Parameter, text: str | None) -> str | None:
    if text is not None and not text.strip():
        raise click.BadParameter("it is empty")
    return text


class Place(NamedTuple):
    folder: str
    launch: str  # where a session on this project would start

    @property
    def root(self) -> str:
        return checkout_root(self.launch)

    def existing_folder(self) -> str:
        if os.path.isdir(self.folder):
            return self.folder
        if os.path.lexists(self.folder):
            raise MemkeeperError(f"{self.folder} is not a folder.")
        raise MemkeeperError(
            f"There is no memory folder at {self.folder}.",
            "Claude Code makes it in a project's first session. To use another, pass --memory DIR.",
        )


def with_place(command: Callable[..., None]) -> Callable[..., None]:
    """Add --memory and --repo, and pass the command a Place."""

    @click.option("--memory", type=click.Path(), metavar="DIR", help="The memory folder, if not this project's.")
    @click.option(
        "--repo",
        type=click.Path(exists=True, file_okay=False),
        metavar="DIR",
        help="The project, if not this one.",
    )
    @functools.wraps(command)
    def placed(memory: str | None, repo: str | None, **options: Any) -> None:
        launch = os.path.realpath(repo or launch_dir())
        chosen = options.pop("directory", None) or memory
        folder = os.path.abspath(os.path.expanduser(chosen)) if chosen else _usual_folder(launch)
        if not options.get("dry_run"):
            _finish_interrupted_command(folder)
        command(Place(folder, launch), **options)

    return placed


def _usual_folder(launch: str) -> str:
    """One mistake voids a settings file, and a clean result for the default folder would then mislead."""
    for path in settings.own_files(launch, project_root(launch)):
        if b'"autoMemoryDirectory"' not in read_small_file(path):
            continue
        content = settings.load(path)
        if not content or settings.mistakes(content):
            warning = f"Claude Code ignores {path}, and so its autoMemoryDirectory. `memkeeper doctor` says why."
            say(warning, "yellow", aside=True)
    return memory_dir(launch)


def _finish_interrupted_command(folder: str) -> None:
    if not os.access(folder, os.W_OK):
        return
    if not os.path.exists(history_path(folder, PENDING)) and not was_interrupted(folder):
        return
    record = complete_interrupted(folder, current_caller())
    if record:
        say(f"Completed an interrupted command: {record.summary} (change {record.id}).", aside=True)
