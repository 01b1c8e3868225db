"""Plan a change, then show it or apply it."""

import os
from collections.abc import Callable

from memkeeper.claude.folders import is_inside
from memkeeper.cli.output import say, say_diff
from memkeeper.cli.place import Place
from memkeeper.errors import MemkeeperError, Refused
from memkeeper.history.apply import plan_and_apply
from memkeeper.lint.check import Check
from memkeeper.lint.runner import checked_config
from memkeeper.lock.record import current_caller
from memkeeper.memory.plan import Plan, diff, read_content
from memkeeper.memory.snapshot import Snapshot
from memkeeper.state import write_atomically
from memkeeper.text import one_line, some
from memkeeper.text.diffs import unified_diff

_STEPS_SHOWN = 30


def check_of(place: Place, snapshot: Snapshot) -> Check:
    return Check(snapshot, place.launch, checked_config(place.folder))


def change(place: Place, summary: str, build: Callable[[Plan], object], dry_run: bool, create: bool = False) -> Plan:
    """With `create`, the folder need not exist yet."""
    folder = place.folder if create else place.existing_folder()
    record = None
    if dry_run or not os.path.isdir(folder):  # a request that fails should not leave a folder behind
        build(plan := Plan(Snapshot.read(folder)))
    if not dry_run:
        plan, record = plan_and_apply(folder, build, current_caller(), one_line(summary, 120))
    if record:
        say_steps(plan.steps)
        say(f"Change {record.id}. To reverse it: memkeeper undo" + f" {record.id}" * bool(plan.undoes), "green")
    elif plan.changes:
        say_diff(diff(plan.changes))
        say("Dry run: nothing was changed.", aside=True)
    else:
        say("\n".join([*plan.steps, "Nothing to change."]))
    return plan


def write_project_files(root: str, texts: dict[str, str | None], dry_run: bool) -> None:
    """For a handoff or a decision record. They are the project's: no memory lock applies, and no undo."""
    for path in texts:
        if not is_inside(os.path.realpath(path), root):
            raise Refused(f"{path} leads out of the project, so nothing was changed.")
    for path, text in texts.items():
        real = os.path.realpath(path)
        old = read_content(real)
        if dry_run:
            say_diff(unified_diff(path, old and old.data.decode(errors="replace"), text))
        elif text is None:
            os.unlink(path)
        else:
            os.makedirs(os.path.dirname(real), exist_ok=True)
            write_atomically(real, text.encode(errors="replace"), old.mode if old else 0o644)


def say_steps(steps: list[str]) -> None:
    for step in steps[:_STEPS_SHOWN]:
        say(one_line(step))
    if len(steps) > _STEPS_SHOWN:
        say(f"... and {len(steps) - _STEPS_SHOWN:,} more: memkeeper diff")


def resolve(snapshot: Snapshot, written: str) -> str:
    """The file that a FILE argument means: a file name, stem or `name`, or a path into the folder."""
    is_path = os.path.isfile(written) or os.path.isabs(written)
    name = snapshot.local_name(os.path.abspath(written).replace(os.sep, "/")) if is_path else written
    if name in snapshot.documents or name in snapshot.faults:
        return name
    # Folding would turn "../notes.md" into "notes".
    found = [] if os.path.isabs(written) or ".." in written else snapshot.names.matches(written)
    if len(found) == 1:
        return found[0]
    if found:
        raise MemkeeperError(f"{written} can mean several files: {some(found)}.", "Give one of those names.")
    guess = snapshot.names.closest(written)
    raise MemkeeperError(f"There is no memory {written} in {snapshot.folder}.", guess and f"Did you mean {guess}?")


def resolve_all(snapshot: Snapshot, written: tuple[str, ...], readable: bool = True) -> list[str]:
    names = list(dict.fromkeys(resolve(snapshot, name) for name in written))
    if readable and (faulty := [name for name in names if name in snapshot.faults]):
        raise MemkeeperError(f"{faulty[0]} cannot be read: {snapshot.faults[faulty[0]]}.")
    return names
