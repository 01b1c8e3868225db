"""`groups`."""

import os
import sys

import click

from memkeeper.agreement.groups import Group
from memkeeper.agreement.groups import groups as unread_groups
from memkeeper.agreement.neighbours import Neighbourhood
from memkeeper.agreement.readings import Readings
from memkeeper.agreement.subjects import MAX_CHARACTERS
from memkeeper.cli.output import say, say_gaps, say_json
from memkeeper.cli.place import Place, json_option, with_place
from memkeeper.core.paths import same_file
from memkeeper.core.text import count, one_line, some
from memkeeper.lint.runner import checked_config
from memkeeper.lint.scope import LintScope
from memkeeper.memory.document import Document
from memkeeper.memory.lookup import resolve_all
from memkeeper.memory.snapshot import Snapshot
from memkeeper.project.gaps import Gap, completeness


@click.command()
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("--read", "is_read", is_flag=True, help="Record that each FILE was read with its group.")
@json_option
@with_place
def groups(place: Place, files: tuple[str, ...], is_read: bool, as_json: bool) -> None:
    """List the memories to read together, for statements that clash.

    Only what is new since it was last recorded with --read is listed, beside the memories closest to it.
    Exits 1 if a memory could not be read whole.
    """
    if is_read != bool(files):
        raise click.UsageError("--read and FILE go together.")
    scope = LintScope(Snapshot.read(place.existing_folder()), place.launch, checked_config(place.folder))
    neighbourhood = Neighbourhood(scope.snapshot, scope.instruction_documents.values())
    readings = Readings(place.folder)
    if is_read:
        readings.record([_named(scope, file) for file in files], neighbourhood.documents)
    gaps = [*scope.gaps_in_files, *_gaps_of_length(neighbourhood)]
    if as_json:
        found = [_as_json(group) for group in unread_groups(neighbourhood, readings)]
        always = _with_each(neighbourhood)
        say_json({"folder": place.folder, **completeness(gaps), "with_each": always, "groups": found})
    else:
        if not is_read:
            _say_groups(unread_groups(neighbourhood, readings), _with_each(neighbourhood))
        _say_what_is_left(place, neighbourhood, readings)
        say_gaps(gaps)
    sys.exit(int(bool(gaps) and not is_read))


def _gaps_of_length(neighbourhood: Neighbourhood) -> list[Gap]:
    long = (name for name, document in neighbourhood.documents.items() if len(document.text) > MAX_CHARACTERS)
    return [Gap(f"{name} is compared only up to {MAX_CHARACTERS:,} characters", "Split it.") for name in long]


def _say_what_is_left(place: Place, neighbourhood: Neighbourhood, readings: Readings) -> None:
    left = sum(bool(readings.unread(document)) for document in neighbourhood.documents.values())
    if left:
        say(f"{count(left, 'file')} left to read in {place.folder}")
    else:
        say(f"Nothing is left to read in {place.folder}")


def _with_each(neighbourhood: Neighbourhood) -> list[str]:
    return [name for name in neighbourhood.documents if neighbourhood.has_many_subjects(name)]


def _named(scope: LintScope, file: str) -> Document:
    for path, instruction in scope.instruction_documents.items():
        if same_file(path, os.path.abspath(file)):
            return instruction
    (name,) = resolve_all(scope.snapshot, (file,))
    return scope.snapshot.documents[name]


def _as_json(group: Group) -> dict[str, object]:
    return {
        "read": [{"file": name, "new_lines": lines} for name, lines in group.unread.items()],
        "beside": group.beside,
    }


def _say_groups(left: list[Group], always: list[str]) -> None:
    if left and always:
        say("With each group")
        for name in always:
            say(f"          {one_line(name)}")
        say()
    for number, group in enumerate(left, 1):
        say(f"Group {number}")
        for name, lines in group.unread.items():
            news = f"  (new at line {some(map(str, lines), 10)})" if lines else ""
            say(f"  read    {one_line(name)}{news}")
        for name in group.beside:
            say(f"  beside  {one_line(name)}")
        say()
