"""Plan a change, then show it or apply it."""

import os
from collections.abc import Callable

from memkeeper.cli.output import say, say_diff
from memkeeper.cli.place import Place
from memkeeper.core.text import one_line
from memkeeper.history import project_files
from memkeeper.history.apply import plan_and_apply
from memkeeper.lint.runner import checked_config
from memkeeper.lint.scope import LintScope
from memkeeper.lock.record import current_caller
from memkeeper.memory.plan import Plan, diff
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair.loose_ends import loose_ends

_STEPS_SHOWN = 30


def scope_of(place: Place, snapshot: Snapshot) -> LintScope:
    return LintScope(snapshot, place.launch, checked_config(place.folder))


def change(place: Place, summary: str, build: Callable[[Plan], object], dry_run: bool, create: bool = False) -> Plan:
    """With `create`, the folder need not exist yet."""
    folder = place.folder if create else place.existing_folder()
    record = None
    if dry_run or not os.path.isdir(folder):  # a request that fails should not leave a folder behind
        plan = Plan(Snapshot.read(folder))
        build(plan)
    if not dry_run:
        plan, record = plan_and_apply(folder, build, current_caller(), one_line(summary, 120))
    if record:
        say_steps(plan.steps)
        _say_loose_ends(place, plan)
        say_how_to_undo(record.id)
    elif plan.changes:
        say_diff(diff(plan.changes))
        _say_loose_ends(place, plan)
        say("Dry run: nothing was changed.", aside=True)
    else:
        say("\n".join([*plan.steps, "Nothing to change."]))
    return plan


def say_how_to_undo(number: int) -> None:
    """With the number, as a bare `undo` would reverse whatever was saved since."""
    say(f"Change {number}. To reverse it: memkeeper undo {number}", "green")


def say_steps(steps: list[str]) -> None:
    for step in steps[:_STEPS_SHOWN]:
        say(one_line(step))
    if len(steps) > _STEPS_SHOWN:
        say(f"... and {len(steps) - _STEPS_SHOWN:,} more: memkeeper diff")


def _say_loose_ends(place: Place, plan: Plan) -> None:
    for warning in loose_ends(plan, place.launch):
        say(one_line(warning), "yellow")


def write_project_files(root: str, texts: project_files.Texts, dry_run: bool) -> None:
    project_files.check_inside(root, texts)
    if dry_run:
        say_diff(project_files.diff(texts))
    else:
        project_files.write(texts)
