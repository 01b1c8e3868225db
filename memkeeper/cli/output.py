"""All printing goes through here, so that no credential or control character reaches the screen."""

import contextlib
import json
import os
import sys
import unicodedata
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from memkeeper.core.text import one_line, printable

if TYPE_CHECKING:
    from memkeeper.lint.scope import LintScope
    from memkeeper.project.gaps import Gap

_PROGRESS_WIDTH = 44
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def say(text: str = "", colour: str | None = None, aside: bool = False) -> None:
    """click drops the colour unless the output is a terminal."""
    click.echo(styled(text, colour), err=aside)


def styled(text: str, colour: str | None) -> str:
    return click.style(printable(text), fg=colour) if colour and not os.environ.get("NO_COLOR") else printable(text)


def say_json(value: object) -> None:
    click.echo(json.dumps(_cleaned(value), indent=1, ensure_ascii=False))


def _cleaned(value: object) -> object:
    if isinstance(value, dict):
        return {key: _cleaned(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_cleaned(item) for item in value]
    return printable(value) if isinstance(value, str) else value


def say_diff(diff: str) -> None:
    for line in printable(diff).split("\n")[:-1]:
        say(line, _DIFF_COLOURS.get(line[:1]))


def say_gaps(gaps: "list[Gap]") -> None:
    for gap in gaps:
        say(one_line(str(gap)), "yellow")


@contextlib.contextmanager
def progress(scope: "LintScope", verb: str) -> Iterator[None]:
    """One line that counts the memories, at a terminal only."""
    if not sys.stderr.isatty() or not scope.judge:
        yield
        return

    def show(text: str) -> None:
        click.echo(f"\r{text:<{_PROGRESS_WIDTH}}\r", nl=False, err=True)

    scope.judge.on_progress = lambda done, total: show(f"{verb}: {done:,} of {total:,}")
    show(f"{verb}: reading the project's history")
    try:
        yield
    finally:
        show("")


def say_table(rows: list[list[str]], right: tuple[int, ...] = ()) -> None:
    """Columns two spaces apart. Rows are never wrapped or cut, so that a path can be copied."""
    cells = [[one_line(cell) for cell in row] for row in rows]
    widths = [max(map(screen_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        gaps = [" " * (width - screen_width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = [gaps[n] + cell if n in right else cell + gaps[n] for n, cell in enumerate(row)]
        click.echo("  ".join(padded).rstrip())


def screen_width(text: str) -> int:
    """In a terminal, a wide character takes two columns and a combining mark takes none."""
    spacing = [character for character in text if unicodedata.category(character) not in ("Mn", "Me", "Cf")]
    return sum(2 if unicodedata.east_asian_width(character) in ("W", "F") else 1 for character in spacing)
