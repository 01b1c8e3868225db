"""`context`."""

import os

import click

from memkeeper.claude.folders import memory_is_on
from memkeeper.claude.index_load import load_index, visible_lines
from memkeeper.claude.instructions import Instruction, instructions
from memkeeper.cli.output import say, say_json, say_table
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.memory.snapshot import INDEX
from memkeeper.text import count, units


@click.command()
@json_option
@with_place
def context(place: Place, as_json: bool) -> None:
    """Show what a session started here loads, in order."""
    rows = [*map(_instruction_row, instructions(place.launch)), *_index_rows(place)]
    if as_json:
        return say_json(rows)
    if not rows:
        return say("A session started here loads no instruction files and no memory.")
    keys = ("scope", "lines", "characters", "tokens", "file", "note")
    table = [[f"{row[key]:,}" if isinstance(row[key], int) else str(row[key]) for key in keys] for row in rows]
    say_table([["Scope", "Lines", "Characters", "Tokens", "File", ""], *table], right=(1, 2, 3))
    total = sum(tokens for row in rows if row["status"] == "loaded" and isinstance(tokens := row["tokens"], int))
    return say(f"About {total:,} tokens load at the start of every session.")


def _row(path: str, scope: str, status: str, note: str, text: str) -> dict[str, object]:
    # About four ASCII characters make a token. In other scripts it is nearer one.
    ascii_length = len(text.encode("ascii", "ignore"))
    return {
        "file": path,
        "scope": scope,
        "status": status,
        "note": note,
        "lines": text.count("\n") + bool(text),
        "characters": units(text),
        "tokens": -(-ascii_length // 4) + len(text) - ascii_length,
    }


def _instruction_row(item: Instruction) -> dict[str, object]:
    status = "skipped" if item.skipped else "on-demand" if item.globs else "loaded"
    notes = [
        item.skipped and f"skipped: {item.skipped}",
        item.globs and f"loads when Claude reads {', '.join(item.globs)}",
        item.imported and f"imported by {os.path.basename(item.imported.importer)}",
    ]
    text = "\n".join(line for _, line in visible_lines(item.text))
    return _row(
        item.path,
        item.scope,
        status,
        "; ".join(note for note in notes if isinstance(note, str) and note),
        text,
    )


def _index_rows(place: Place) -> list[dict[str, object]]:
    path = os.path.join(place.folder, INDEX)
    if not os.path.isfile(path):
        return []
    if not memory_is_on(place.launch):
        return [_row(path, "memory", "skipped", "skipped: auto memory is switched off", "")]
    with open(path, encoding="utf-8", errors="replace", newline="") as file:
        load = load_index(file.read())
    note = f"{count(load.cut_lines, 'line')} cut off, from line {load.first_cut_line}" if load.cut_lines else ""
    return [_row(path, "memory", "loaded", note, load.loaded)]
