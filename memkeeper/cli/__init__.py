"""The command line, behind one error boundary."""

import gc
import importlib
import io
import sys

import click

from memkeeper import __version__
from memkeeper.cli.failures import describe
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import printable

# Heading, then each command with its module. A command's module is imported only when it is needed.
_SECTIONS = {
    "Every day": {
        "status": "status",
        "lint": "lint",
        "review": "review",
        "fix": "fix",
        "triggers": "triggers",
        "search": "search",
        "undo": "history",
    },
    "Tidy up": {
        "prune": "prune",
        "groups": "groups",
        "keep": "keep",
        "retire": "retire",
        "merge": "retire",
        "promote": "retire",
        "index": "fix",
        "report": "report",
    },
    "Get something back": {
        "log": "history",
        "diff": "history",
        "restore": "restore",
        "adopt": "restore",
    },
    "Deal with a finding": {
        "explain": "explain",
        "context": "context",
        "purge": "history",
    },
    "Work across sessions": {
        "handoff": "handoff",
        "decision": "decision",
        "lock": "lock",
        "kg": "kg",
    },
    "Run unattended": {
        "maintain": "maintain",
        "schedule": "schedule",
    },
    "Set up": {
        "install": "setup",
        "uninstall": "setup",
        "doctor": "setup",
        "completion": "setup",
        "demo": "setup",
    },
}
_MODULES = {name: module for section in _SECTIONS.values() for name, module in section.items()}
_EXIT_STATUSES = "Exit status: 0 fine, 1 problems found or request refused, 2 wrong usage or unusable input."


def _load(name: str) -> click.Command:
    module = importlib.import_module(f"memkeeper.cli.{_MODULES[name]}")
    command: click.Command = getattr(module, name)
    return command


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        return _load(cmd_name)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The commands come first, by what they are for."""
        for heading, names in _SECTIONS.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:<10}", _load(name).get_short_help_str(66)) for name in names])
        click.Command.format_options(self, ctx, formatter)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this
        except (MemkeeperError, OSError) as error:
            click.echo(printable(f"memkeeper: {describe(error)}"), err=True)
            sys.exit(error.exit_status if isinstance(error, MemkeeperError) else 2)
        except UnicodeEncodeError as error:
            raise click.UsageError(
                f"A name cannot be written in this locale's {error.encoding}. Set PYTHONUTF8=1."
            ) from None


@click.group(cls=_Commands, epilog=_EXIT_STATUSES, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="memkeeper")
def cli() -> None:
    """Keep Claude Code's auto memory true, and lose none of it."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    gc.set_threshold(100_000)  # a command builds many small objects and few cycles
    cli(prog_name="memkeeper")
