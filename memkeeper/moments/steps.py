"""Run a moment's steps in turn. Each may add a note, and neither a fault nor a slow step costs the others' notes."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from memkeeper.claude.deadline import OutOfTime, within
from memkeeper.claude.events import Event, Note
from memkeeper.moments.running import report_fault

Subject = TypeVar("Subject")


def notes_of(event: Event, steps: Iterable[Callable[[Subject], Note | None]], subject: Subject) -> list[Note]:
    notes: list[Note] = []
    _run(event, steps, subject, notes)
    return notes


def notes_in_time(
    event: Event, steps: Iterable[Callable[[Subject], Note | None]], subject: Subject, seconds: float, if_late: str
) -> list[Note]:
    """`if_late` is what the person is shown when the time runs out."""
    notes: list[Note] = []
    try:
        within(seconds, lambda: _run(event, steps, subject, notes))
    except OutOfTime:
        return [*notes, Note(for_person=f"memkeeper: {if_late}")]
    return notes


def _run(event: Event, steps: Iterable[Callable[[Subject], Note | None]], subject: Subject, notes: list[Note]) -> None:
    for step in steps:
        try:
            note = step(subject)
        except Exception as error:
            note = report_fault(event, error)
        if note:
            notes.append(note)
