"""`context`."""

import os

import click

from memkeeper.claude.folders import memory_is_on
from memkeeper.claude.index_load import load_index, visible_lines
from memkeeper.claude.instructions import Instruction
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.core import utf8
from memkeeper.core.config import Config
from memkeeper.core.text import count, units
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import INDEX, Snapshot


@click.command()
@json_option
@with_place
def context(place: Place, as_json: bool) -> None:
    """Show what a session started here loads, in order."""
    scope = LintScope(Snapshot.read(place.folder), place.launch, Config())
    rows = [_instruction_row(item) for item in scope.every_instruction]
    rows += _index_rows(place)
    if as_json:
        say_json(rows)
        return
    if not rows:
        say("A session started here loads no instruction files and no memory.")
        return
    keys = ("scope", "lines", "characters", "tokens", "file", "note")
    table = [["Scope", "Lines", "Characters", "Tokens", "File", ""]]
    for row in rows:
        table.append([_cell(row[key]) for key in keys])
    say_table(table, right=(1, 2, 3))
    say(f"About {_loaded_tokens(rows):,} tokens load at the start of every session.")


def _cell(value: object) -> str:
    if isinstance(value, int):
        return f"{value:,}"
    return str(value)


def _loaded_tokens(rows: list[dict[str, object]]) -> int:
    total = 0
    for row in rows:
        tokens = row["tokens"]
        if row["status"] == "loaded" and isinstance(tokens, int):
            total += tokens
    return total


def _row(path: str, scope: str, status: str, note: str, text: str) -> dict[str, object]:
    return {
        "file": path,
        "scope": scope,
        "status": status,
        "note": note,
        "lines": _line_count(text),
        "characters": units(text),
        "tokens": _tokens(text),
    }


def _line_count(text: str) -> int:
    if not text:
        return 0
    return text.count("\n") + 1


def _tokens(text: str) -> int:
    """About four ASCII characters make a token. In other scripts it is nearer one."""
    ascii_length = len(text.encode("ascii", "ignore"))
    ascii_tokens = (ascii_length + 3) // 4  # rounded up
    other_tokens = len(text) - ascii_length
    return ascii_tokens + other_tokens


def _instruction_row(item: Instruction) -> dict[str, object]:
    text = "\n".join(line for _, line in visible_lines(item.text))
    return _row(item.path, item.scope, _status(item), _note(item), text)


def _status(item: Instruction) -> str:
    if item.skipped:
        return "skipped"
    if item.globs or item.subfolder:
        return "on-demand"
    return "loaded"


def _note(item: Instruction) -> str:
    notes = []
    if item.skipped:
        notes.append(f"skipped: {item.skipped}")
    if item.globs:
        notes.append(f"loads when Claude reads {', '.join(item.globs)}")
    elif item.subfolder and not item.skipped:
        notes.append(f"loads when Claude reads a file in {item.subfolder}")
    if item.imported:
        notes.append(f"imported by {os.path.basename(item.imported.importer)}")
    return "; ".join(notes)


def _index_rows(place: Place) -> list[dict[str, object]]:
    path = os.path.join(place.folder, INDEX)
    if not os.path.isfile(path):
        return []
    if not memory_is_on(place.launch):
        return [_row(path, "memory", "skipped", "skipped: auto memory is switched off", "")]
    with open(path, "rb") as file:
        load = load_index(utf8.lossy(file.read()))
    note = ""
    if load.cut_lines:
        note = f"{count(load.cut_lines, 'line')} cut off, from line {load.first_cut_line}"
    return [_row(path, "memory", "loaded", note, load.loaded)]
