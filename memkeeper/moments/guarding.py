"""Before a tool call: refuse it if it must be, and otherwise keep whatever it could overwrite."""

import os
import time

from memkeeper.claude.deadline import OutOfTime, within
from memkeeper.claude.events import FILE_TOOLS, SHELLS, Note, Reply, reply_with
from memkeeper.core.file_starts import read_text
from memkeeper.handoff import keeping
from memkeeper.handoff import watch as handoffs
from memkeeper.lock import refused, trespass
from memkeeper.lock.admission import admit_command, admit_file
from memkeeper.lock.record import live_lock
from memkeeper.moments import marks
from memkeeper.moments.call import Call
from memkeeper.moments.credentials import note_on_credentials, note_on_handoff, refuse_credentials
from memkeeper.moments.limits import GUARD_SECONDS, RECORD_SECONDS
from memkeeper.moments.recording import changes_since, record
from memkeeper.moments.steps import notes_in_time


def guard(call: Call) -> Reply | None:
    notes = []
    try:
        refusal = within(GUARD_SECONDS, lambda: _refusal(call))
    except OutOfTime:
        refusal = None
        cause = f"checking it took more than {GUARD_SECONDS} seconds"
        notes.append(Note(for_person=f"memkeeper: a tool call went ahead without a check of the lock: {cause}."))
    if refusal:
        return refusal
    steps = [_record_outside_changes, _copy_handoffs, _tell_holder, _recall_refused_saves]
    if_late = f"a tool call went ahead before memory was recorded, as that took more than {RECORD_SECONDS} seconds."
    notes += notes_in_time(call.event, steps, call, RECORD_SECONDS, if_late)
    return reply_with(call.event, notes)


def _refusal(call: Call) -> Reply | None:
    for folder in call.named_folders:
        if refusal := refuse_credentials(call.event, folder) or _refusal_by_lock(call, folder):
            return refusal
    return None


def _refusal_by_lock(call: Call, folder: str) -> Reply | None:
    event = call.event
    if not event.session or event.tool not in (*FILE_TOOLS, *SHELLS):
        return None
    if event.tool in SHELLS:
        refusal = admit_command(event, folder)
    else:
        refusal = admit_file(event, folder, os.path.realpath(event.file))
    for name in call.saves_in(folder):
        if refusal:
            refused.keep(event, folder, name, read_text(os.path.join(folder, name)))
        else:
            refused.forget(event, folder, name)
    return refusal


def _record_outside_changes(call: Call) -> Note | None:
    """What a person or a program changed since the last call, which this one might overwrite."""
    changes = []
    for folder in call.unrecorded_folders:
        began = time.time()
        record(folder, call.event.session, RECORD_SECONDS, is_by_session=False)
        found = changes_since(folder, began, call.event.session, recorded_here_since=began)
        if found and live_lock(folder, time.time()) and not marks.is_named_by_another_call(folder):
            trespass.leave_for_holder(folder, [change.name for change in found])
        changes += found
    return note_on_credentials(changes)


def _copy_handoffs(call: Call) -> Note:
    notes = []
    for root in call.uncopied_checkouts:
        notes.append(note_on_handoff(handoffs.uncopied_files(root), root, call.folders.memory) or Note())
        keeping.catch_up(root, keeping.NOBODY)
    if call.names_handoff:
        keeping.before_writing(call.folders.checkout, keeping.current_writer(call.event.session))
    return Note.joined(notes)


def _tell_holder(call: Call) -> Note | None:
    return trespass.take_note_for_holder(call.watched_folders, call.event.session)


def _recall_refused_saves(call: Call) -> Note:
    return refused.take_note(call.event, call.watched_folders)
