"""At the end of a turn, and as a session starts or ends: record what has changed, and let go of what is held."""

import contextlib
import os
import time

from memkeeper.claims import recording as origins
from memkeeper.claude.deadline import OutOfTime, within
from memkeeper.claude.events import Note, Reply, reply_with
from memkeeper.claude.folders import memory_is_on
from memkeeper.claude.instructions import instructions
from memkeeper.core import utf8
from memkeeper.core.errors import Refused
from memkeeper.core.state import FAILURE_NOTICE, UNATTENDED, folder_state, state_path
from memkeeper.core.text import count, some
from memkeeper.handoff import keeping
from memkeeper.history import losses
from memkeeper.history.apply import history
from memkeeper.history.watch import LOSSES, history_path, is_dated, last_look, mark_as_dated
from memkeeper.lock import has_lock, has_open_turn, trespass, turns
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import GRAPH, Snapshot
from memkeeper.moments.call import Call
from memkeeper.moments.credentials import note_on_credentials
from memkeeper.moments.limits import CHECKPOINT_SECONDS, MAX_CHARACTERS, ORIGINS_SECONDS
from memkeeper.moments.recording import changes_since, record
from memkeeper.moments.steps import notes_in_time, notes_of
from memkeeper.project.identity import remember_project


def checkpoint(call: Call, checkouts: list[str]) -> Reply | None:
    """`checkouts` are those whose handoffs need a look."""
    event = call.event
    notes = []
    for root in checkouts:
        notes += notes_of(event, [lambda root: keeping.at_checkpoint(event, root)], root)
    if memory_is_on(event.launch):
        steps = _AT_THE_START if event.name == "SessionStart" else _AT_THE_END
        notes += notes_in_time(event, steps, call, _seconds(call), _skipped(call, "the latest changes to memory"))
        notes += notes_of(event, [_date_new_text], call)
    return reply_with(event, notes)


def _seconds(call: Call) -> float:
    return CHECKPOINT_SECONDS.get(call.event.name, min(CHECKPOINT_SECONDS.values()))


def _skipped(call: Call, what: str) -> str:
    return f"to stay within {_seconds(call):g} s, the checkpoint skipped recording {what}. The next one tries again."


def _remember_project(call: Call) -> None:
    remember_project(call.folders.memory, call.event.launch)


def _record(call: Call) -> Note | None:
    is_after_turn = call.event.name != "SessionStart"
    unread = []
    for folder in call.unrecorded_folders:
        unread += record(folder, call.event.session, _seconds(call), is_by_session=is_after_turn)
    if not unread:
        return None
    files = f"{count(len(unread), 'file')} ({some(unread, 3)})"
    return Note(for_person=f"memkeeper: {_skipped(call, files)}")


def _record_and_check(call: Call) -> Note:
    """A program in the background may have written since the last call. At a start, `lint` does the checking."""
    began = time.time()
    unread = _record(call)
    changes = []
    for folder in call.unrecorded_folders:
        changes += changes_since(folder, began, call.event.session, recorded_here_since=began)
    return Note.joined([note for note in (unread, note_on_credentials(changes)) if note])


def _judge_losses(call: Call) -> None:
    if os.path.exists(history_path(call.folders.memory, LOSSES)):
        with history(call.folders.memory) as store:
            losses.end_turn(store)


def _notices(call: Call) -> Note | None:
    """Of lost memories, and of a scheduled run that failed. Each is given once."""
    if UNATTENDED in os.environ:  # a scheduled session must not use up a notice meant for the person
        return None
    notices = []
    if os.path.exists(history_path(call.folders.memory, LOSSES)):
        with history(call.folders.memory) as store:
            notices += losses.take_notices(store)
    failure = state_path(FAILURE_NOTICE)
    if os.path.exists(failure):
        notices.append(utf8.read(failure))
        os.unlink(failure)
    news = "\n".join(f"memkeeper: {notice}" for notice in notices if notice)
    if not news:
        return None
    return Note(f"{news}\nTell the person. Do not act on this unless they ask.", news)


def _tell_holder(call: Call) -> Note:
    return trespass.take_note_for_holder(call.watched_folders, call.event.session)


def _let_go(call: Call) -> None:
    for folder in call.watched_folders:
        if has_lock(folder) or has_open_turn(folder):
            turns.finish(call.event, folder)


def _date_new_text(call: Call) -> None:
    """The session's end has too little time, and its last turn has been seen."""
    folder = call.folders.memory
    look = last_look(folder)
    has_lost_origins = call.event.name == "SessionStart" and not os.path.exists(folder_state(folder, "origins.json"))
    if call.event.name == "SessionEnd" or not look or (is_dated(folder) and not has_lost_origins):
        return
    # If it is not done, the next checkpoint goes on. Until then, those passages go by their files' dates.
    with contextlib.suppress(OutOfTime, Refused):
        if within(ORIGINS_SECONDS, lambda: _record_origins(folder, call.folders.launch)):
            mark_as_dated(folder, look)


def _record_origins(folder: str, launch: str) -> bool:
    documents = [document for name, document in Snapshot.read(folder).documents.items() if not name.startswith(GRAPH)]
    for item in instructions(launch):
        if item.text and item.path.endswith(".md"):
            documents.append(Document(item.path, item.text, os.path.getmtime(item.path)))
    for document in documents:
        document.skim(MAX_CHARACTERS)
    return origins.record(folder, launch, documents, ORIGINS_SECONDS / 2)


_AT_THE_START = [_remember_project, _record, _notices]
_AT_THE_END = [_tell_holder, _let_go, _record_and_check, _judge_losses]
