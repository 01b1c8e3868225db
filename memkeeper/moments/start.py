"""At a session's start, and again after /clear or a compaction: what Claude and the person are told of memory."""

from collections.abc import Callable

from memkeeper.claude.events import Event, Note, Reply, reply_with
from memkeeper.claude.folders import memory_is_on, project_root
from memkeeper.core.command_line import command, share_with_session
from memkeeper.lock import refused
from memkeeper.moments import told
from memkeeper.moments.briefing import Start, problems_note
from memkeeper.moments.limits import START_SECONDS
from memkeeper.moments.past_the_cut import lines_past_the_cut
from memkeeper.moments.preparing import prepare_read_notes
from memkeeper.moments.steps import notes_in_time
from memkeeper.moments.unstated_rules import unstated_rules_note
from memkeeper.project.sharing import note_user


def _note_project(start: Start) -> None:
    note_user(start.folders.memory, project_root(start.folders.launch))


def _refused_saves_note(start: Start) -> Note:
    return refused.take_note(start.event, [start.folders.memory, *start.folders.of_subagents], of_any_session=True)


# Each step gets the `Start`, and may return a `Note`: a paragraph for Claude, and a line for the person.
STEPS: list[Callable[[Start], Note | None]] = [
    _note_project,
    _refused_saves_note,
    lines_past_the_cut,
    problems_note,
    unstated_rules_note,
    prepare_read_notes,
]


def start(event: Event) -> Reply | None:
    share_with_session(event.launch)
    if event.text("source") == "compact":
        told.forget_session(event)
    told.forget_old_sessions()
    if not memory_is_on(event.launch):
        return None
    if_late = f"memory was not checked, as that took more than {START_SECONDS} seconds. Run: {command('lint')}"
    return reply_with(event, notes_in_time(event, STEPS, Start(event), START_SECONDS, if_late))
