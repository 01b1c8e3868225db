"""Keep a copy of a handoff that a tool call is about to destroy, without waiting for the turn to end."""

import contextlib
import os

from memkeeper.claude.budget import OutOfTime, within
from memkeeper.claude.events import Event
from memkeeper.handoff import NAME, PLACES, handoff_files, session_checkout
from memkeeper.lock.guard import written_by

_BUDGET_SECONDS = 0.9  # what the guard's own check leaves of half its timeout


def before_tool_call(event: Event) -> None:
    with contextlib.suppress(OutOfTime):  # the checkpoint will copy what is left
        within(_BUDGET_SECONDS, lambda: _keep(event))


def _keep(event: Event) -> None:
    root = session_checkout(event)
    command = event.text("tool_input", "command")
    if "worktree remove" in command:
        _keep_all_worktrees(root)
    is_swept_away = ("git clean" in command or "git stash" in command) and bool(handoff_files(root))
    places = [os.path.join(root, place) for place in PLACES]
    written = [path for path in written_by(event) if os.path.basename(path) == NAME]
    if is_swept_away or any(os.path.realpath(path) in places for path in written):
        from memkeeper.handoff.keeping import before_writing, current_writer

        before_writing(root, current_writer(event.session))


def _keep_all_worktrees(root: str) -> None:
    from memkeeper.handoff.keeping import NOBODY, catch_up
    from memkeeper.project.git import Git
    from memkeeper.project.worktrees import checkouts

    for checkout in checkouts(Git(root, _BUDGET_SECONDS)):
        if checkout != root:
            catch_up(checkout, NOBODY)
