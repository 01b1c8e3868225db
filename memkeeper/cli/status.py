"""`status`."""

import os
import time
from collections import Counter

import click

from memkeeper.claude.folders import memory_is_on
from memkeeper.claude.index_load import MAX_LINES, MAX_UNITS
from memkeeper.cli.lint import folder_to_check
from memkeeper.cli.lock import lock_line
from memkeeper.cli.output import say_json, styled
from memkeeper.cli.overview import say_overview
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.cli.survey import Survey
from memkeeper.core.text import count, duration, one_line, some
from memkeeper.history.reads import Reads
from memkeeper.lint.rules.index import NEAR
from memkeeper.memory.snapshot import Snapshot

_BAR = 24
_NAMED = 3  # in one row


@click.command()
@click.option("--all-projects", is_flag=True, help="A row for every memory folder on this machine.")
@json_option
@with_place
def status(place: Place, all_projects: bool, as_json: bool) -> None:
    """Show the state of this project's memory on one screen."""
    if all_projects:
        say_overview(as_json)
        return
    survey = Survey(place.folder, place.launch)
    if not survey.vanished:  # otherwise the whole folder may be what has vanished
        folder_to_check(place)
    if as_json:
        say_json(survey.as_json())
    else:
        _say_screen(place, survey)


def _say_screen(place: Place, survey: Survey) -> None:
    _row("Folder", _folder_line(place))
    _row("Holds", _holds_line(survey.snapshot))
    if survey.vanished:
        _row("Vanished", f"{some(survey.vanished)}. To see what can be brought back: memkeeper restore", "red")
    _bar("Index", survey.scope.index_load.lines, MAX_LINES, "lines")
    _bar("", survey.scope.index_load.units, MAX_UNITS, "characters")
    _row("Rules", str(survey.rules))
    _tally("Problems", survey.problems, "red")
    _tally("Notes", survey.notes, "yellow")
    _rows("", [str(gap) for gap in survey.scope.gaps], "yellow")
    _rows("Oldest", [f"{memory.name} ({_age(memory.mtime)})" for memory in survey.oldest])
    _row("This week", _saved_line(survey.saved_this_week))
    _say_reads(survey.reads)
    _row("Lock", lock_line(place.folder))
    _row("Handoff", _handoff_line(survey.handoff))


def _folder_line(place: Place) -> str:
    if memory_is_on(place.launch):
        return place.folder
    return f"{place.folder} (auto memory is switched off)"


def _holds_line(snapshot: Snapshot) -> str:
    memories = count(len(snapshot.memories), "memory", "memories")
    indexes = count(len(snapshot.indexes), "index", "indexes")
    return f"{memories}, {indexes}, {len(snapshot.retired):,} retired"


def _saved_line(names: list[str]) -> str:
    if not names:
        return "nothing saved"
    return f"saved {some(names, _NAMED)}"


def _say_reads(reads: Reads) -> None:
    if not reads.since:
        _row("Read", "Claude has not been seen to read a memory yet")
        return
    latest = list(reads.times.items())[:_NAMED]
    _rows("Read", [f"{name} ({_age(moment)} ago)" for name, moment in latest])
    if reads.unread:
        since = time.strftime("%Y-%m-%d", time.localtime(reads.since))
        _row("Unread", f"{some(reads.unread, _NAMED)} (counting since {since})")


def _handoff_line(handoff: str | None) -> str:
    if not handoff:
        return "none"
    return f"{handoff} ({_age(os.path.getmtime(handoff))} old)"


def _age(moment: float) -> str:
    return duration(time.time() - moment)


def _row(label: str, text: str, colour: str | None = None) -> None:
    click.echo(f"{label:<10}{styled(one_line(text), colour)}")


def _rows(label: str, texts: list[str], colour: str | None = None) -> None:
    for text in texts:
        _row(label, text, colour)
        label = ""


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
    starts = range(0, len(items), _NAMED)
    _rows(label, [", ".join(items[start : start + _NAMED]) for start in starts], colour)
