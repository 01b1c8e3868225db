"""The checkpoint hook. With nothing changed it loads none of the history's machinery."""

import os
import time

from memkeeper.claude.budget import OutOfTime, allowed, within
from memkeeper.claude.events import Event, Reply, session_context
from memkeeper.claude.folders import memory_dir, memory_is_on
from memkeeper.core.state import FAILURE_NOTICE, UNATTENDED, folder_state, state_path
from memkeeper.history.watch import LOSSES, PENDING, history_path, is_unchanged

BUDGET_SECONDS = {"SessionStart": 8.0, "Stop": 8.0, "SessionEnd": 3.0}
_SHARE_FOR_READING = 0.5  # the rest is for saving what was read, so that the next checkpoint goes on from there


def checkpoint(event: Event) -> Reply | None:
    if not event.session or not memory_is_on(event.launch):
        return None
    budget = BUDGET_SECONDS.get(event.name, min(BUDGET_SECONDS.values()))
    run = _Checkpoint(event, reading_deadline=time.monotonic() + allowed(budget, "hook") * _SHARE_FOR_READING)
    try:
        within(budget, run.work)
    except OutOfTime:
        run.skipped = run.still_to_do
    lines = [f"memkeeper: {notice}" for notice in run.notices]
    for_model = "\n".join([*lines, "Tell the person. Do not act on this unless they ask."]) if lines else ""
    if run.skipped:
        lines.append(
            f"memkeeper: to stay within {budget:g} s, the checkpoint skipped {run.skipped}. The next one tries again."
        )
    if not lines:
        return None
    return session_context(for_model, "\n".join(lines))


class _Checkpoint:
    """One run of the hook. It keeps note of how far it is, as it may be given up on at any point."""

    def __init__(self, event: Event, reading_deadline: float) -> None:
        self.event = event
        self.folder = memory_dir(event.launch)
        self.reading_deadline = reading_deadline
        self.still_to_do = "recording the latest changes to memory"
        self.skipped = ""
        self.notices: list[str] = []

    def work(self) -> None:
        if self.event.name == "SessionStart":
            self._start_session()
        else:
            self._end_turn()

    def _start_session(self) -> None:
        from memkeeper.core.state.sessions import note_start
        from memkeeper.project.identity import remember_project

        note_start(self.event)
        remember_project(self.folder, self.event.launch)
        self._record(after_turn=False)
        self.still_to_do = "looking for lost memories"
        if UNATTENDED not in os.environ:  # a scheduled session must not use up a notice meant for the person
            self._take_notices()

    def _end_turn(self) -> None:
        has_written = os.path.exists(folder_state(self.folder, "cache", "turns"))
        if has_written or os.path.exists(os.path.join(self.folder, ".lock")):
            from memkeeper.lock.turns import finish

            self.still_to_do = "releasing the lock and recording the latest changes to memory"
            finish(self.event, self.folder)
            self.still_to_do = "recording the latest changes to memory"
        self._record(after_turn=True)
        if self.event.name == "SessionEnd":
            from memkeeper.core.state.sessions import note_end

            note_end(self.event)

    def _record(self, after_turn: bool) -> None:
        if is_unchanged(self.folder):
            return
        from memkeeper.core.text import count, some
        from memkeeper.history.apply import catch_up, complete_interrupted, history
        from memkeeper.lock.record import current_caller, session_author

        if os.path.exists(history_path(self.folder, PENDING)):
            complete_interrupted(self.folder, current_caller(self.event.session))
        author = f"seen after {session_author(self.event.session)}" if after_turn else ""
        with history(self.folder) as store:
            unread = catch_up(store, author, self.reading_deadline)
        if unread:
            self.skipped = f"recording {count(len(unread), 'file')} ({some(unread, 3)})"

    def _take_notices(self) -> None:
        if os.path.exists(history_path(self.folder, LOSSES)):
            from memkeeper.history.apply import history
            from memkeeper.history.losses import take_notices

            with history(self.folder) as store:
                self.notices += take_notices(store)
        failure = state_path(FAILURE_NOTICE)
        if os.path.exists(failure):
            with open(failure, encoding="utf-8") as file:
                self.notices += filter(None, [file.read()])
            os.unlink(failure)
