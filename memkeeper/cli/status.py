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
from memkeeper.core.text import count, duration, one_line, some
from memkeeper.handoff.watch import find_handoff
from memkeeper.history.apply import up_to_date
from memkeeper.history.losses import lately_vanished
from memkeeper.history.store import Store
from memkeeper.history.watch import history_path
from memkeeper.lint.findings import NOTE, PROBLEM, Finding
from memkeeper.lint.rules.index import NEAR
from memkeeper.lint.runner import checked_config, run
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import Snapshot

_BAR = 24
_OLDEST = 3
_RULES_IN_A_ROW = 3


@click.command()
@json_option
@with_place
def status(place: Place, as_json: bool) -> None:
    """Show the state of this project's memory on one screen."""
    vanished = _vanished(place.folder)
    # The whole folder may be what has vanished.
    snapshot = Snapshot.read(place.folder if vanished else folder_to_check(place))
    scope = LintScope(snapshot, place.launch, checked_config(place.folder))
    findings = run(scope)
    load = scope.index_load
    handoff = find_handoff(place.root)
    problems = _count_by_rule(findings, PROBLEM)
    notes = _count_by_rule(findings, NOTE)
    oldest = sorted(snapshot.memories, key=lambda memory: memory.mtime)[:_OLDEST]
    if as_json:
        say_json(
            {
                "folder": place.folder,
                "memories": len(snapshot.memories),
                "retired": len(snapshot.retired),
                "vanished": vanished,
                "index": {"lines": load.lines, "characters": load.units, "cut_lines": load.cut_lines},
                "problems": problems,
                "notes": notes,
                **scope.completeness(),
                "oldest": [{"file": memory.name, "modified": memory.mtime} for memory in oldest],
                "lock": lock_json(place.folder),
                "handoff": handoff,
            }
        )
        return
    _row("Folder", _folder_line(place))
    _row("Holds", _holds_line(snapshot))
    if vanished:
        _row("Vanished", f"{some(vanished)}. To see what can be brought back: memkeeper restore", "red")
    _bar("Index", load.lines, MAX_LINES, "lines")
    _bar("", load.units, MAX_UNITS, "characters")
    _tally("Problems", problems, "red")
    _tally("Notes", notes, "yellow")
    for gap in scope.gaps:
        _row("", str(gap), "yellow")
    label = "Oldest"
    for memory in oldest:
        age = duration(scope.now - memory.mtime)
        _row(label, f"{memory.name} ({age})")
        label = ""
    _row("Lock", lock_line(place.folder))
    _row("Handoff", _handoff_line(handoff))


def _vanished(folder: str) -> list[str]:
    if not os.path.isdir(history_path(folder)):
        return []
    if not os.access(history_path(folder), os.W_OK):  # as in the client's sandbox
        return lately_vanished(Store(folder))
    with up_to_date(folder) as store:
        return lately_vanished(store)


def _count_by_rule(findings: list[Finding], severity: str) -> Counter[str]:
    return Counter(finding.rule for finding in findings if finding.severity == severity)


def _folder_line(place: Place) -> str:
    if memory_is_on(place.launch):
        return place.folder
    return f"{place.folder} (auto memory is switched off)"


def _holds_line(snapshot: Snapshot) -> str:
    memories = count(len(snapshot.memories), "memory", "memories")
    indexes = count(len(snapshot.indexes), "index", "indexes")
    return f"{memories}, {indexes}, {len(snapshot.retired):,} retired"


def _handoff_line(handoff: str | None) -> str:
    if not handoff:
        return "none"
    age = duration(time.time() - os.path.getmtime(handoff))
    return f"{handoff} ({age} old)"


def _row(label: str, text: str, colour: str | None = None) -> None:
    click.echo(f"{label:<10}{styled(one_line(text), colour)}")


def _bar(label: str, used: int, limit: int, noun: str) -> None:
    filled = min(_BAR, round(_BAR * used / limit))
    bar = "█" * filled + "░" * (_BAR - filled)
    text = f"{bar} {used:,} of {limit:,} {noun}"
    if used > limit:
        _row(label, f"{text}: cut off", "red")
    elif used >= limit * NEAR:
        _row(label, text, "yellow")
    else:
        _row(label, text, "green")


def _tally(label: str, rules: Counter[str], colour: str) -> None:
    if not rules:
        _row(label, "none")
        return
    items = [f"{number:,} {rule}" for rule, number in rules.items()]
    for start in range(0, len(items), _RULES_IN_A_ROW):
        in_this_row = items[start : start + _RULES_IN_A_ROW]
        _row(label, ", ".join(in_this_row), colour)
        label = ""
