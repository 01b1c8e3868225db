"""`status`."""

import os
import time
from collections import Counter

import click

from memkeeper.claude.folders import memory_is_on
from memkeeper.claude.index_load import MAX_LINES, MAX_UNITS
from memkeeper.cli.lint import folder_to_check
from memkeeper.cli.lock import lock_json, lock_line
from memkeeper.cli.output import say_json, styled
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.handoff.reader import find_handoff
from memkeeper.lint.check import Check
from memkeeper.lint.findings import NOTE, PROBLEM
from memkeeper.lint.rules.index import NEAR
from memkeeper.lint.runner import checked_config, run
from memkeeper.memory.snapshot import Snapshot
from memkeeper.text import count, duration, one_line

_BAR = 24
_OLDEST = 3


@click.command()
@json_option
@with_place
def status(place: Place, as_json: bool) -> None:
    """Show the state of this project's memory on one screen."""
    snapshot = Snapshot.read(folder_to_check(place))
    check = Check(snapshot, place.launch, checked_config(place.folder))
    findings, load, handoff = run(check), check.index_load, find_handoff(place.root)
    tally = {level: Counter(f.rule for f in findings if f.severity == level) for level in (PROBLEM, NOTE)}
    oldest = sorted(snapshot.memories, key=lambda memory: memory.mtime)[:_OLDEST]
    if as_json:
        return say_json(
            {
                "folder": place.folder,
                "memories": len(snapshot.memories),
                "retired": len(snapshot.retired),
                "index": {"lines": load.lines, "characters": load.units, "cut_lines": load.cut_lines},
                "problems": tally[PROBLEM],
                "notes": tally[NOTE],
                **check.completeness(),
                "oldest": [{"file": memory.name, "modified": memory.mtime} for memory in oldest],
                "lock": lock_json(place.folder),
                "handoff": handoff,
            }
        )
    _row("Folder", place.folder + ("" if memory_is_on(place.launch) else " (auto memory is switched off)"))
    sizes = [
        count(len(snapshot.memories), "memory", "memories"),
        count(len(snapshot.indexes), "index", "indexes"),
    ]
    _row("Holds", ", ".join([*sizes, f"{len(snapshot.retired):,} retired"]))
    _bar("Index", load.lines, MAX_LINES, "lines")
    _bar("", load.units, MAX_UNITS, "characters")
    _tally("Problems", tally[PROBLEM], "red")
    _tally("Notes", tally[NOTE], "yellow")
    for gap in check.gaps:
        _row("", str(gap), "yellow")
    for place_in_list, memory in enumerate(oldest):
        _row("" if place_in_list else "Oldest", f"{memory.name} ({duration(check.now - memory.mtime)})")
    _row("Lock", lock_line(place.folder))
    return _row(
        "Handoff",
        f"{handoff} ({duration(time.time() - os.path.getmtime(handoff))} old)" if handoff else "none",
    )


def _row(label: str, text: str, colour: str | None = None) -> None:
    click.echo(f"{label:<10}{styled(one_line(text), colour)}")


def _bar(label: str, used: int, limit: int, noun: str) -> None:
    filled = min(_BAR, round(_BAR * used / limit))
    colour = "red" if used > limit else "yellow" if used >= limit * NEAR else "green"
    over = ": cut off" if used > limit else ""
    _row(label, f"{'█' * filled}{'░' * (_BAR - filled)} {used:,} of {limit:,} {noun}{over}", colour)


def _tally(label: str, rules: Counter[str], colour: str) -> None:
    items = [f"{number:,} {rule}" for rule, number in rules.items()]
    for start in range(0, len(items) or 1, 3):
        _row("" if start else label, ", ".join(items[start : start + 3]) or "none", colour if items else None)
