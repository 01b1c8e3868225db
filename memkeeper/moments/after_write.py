"""After a call that changed memory or a handoff: record the change, and check its new text as a save."""

import os
import time

from memkeeper.claude.events import FILE_TOOLS, Note
from memkeeper.claude.session_folders import name_in
from memkeeper.core.command_line import command
from memkeeper.core.file_starts import read_text
from memkeeper.core.text import count
from memkeeper.handoff import keeping
from memkeeper.handoff import watch as handoffs
from memkeeper.history.watch import signatures
from memkeeper.lint.other_files import credentials_in_other_files
from memkeeper.lock import trespass
from memkeeper.lock.admission import anothers_lock, count_written
from memkeeper.moments import marks
from memkeeper.moments.call import Call
from memkeeper.moments.credentials import note_on_credentials, note_on_handoff
from memkeeper.moments.limits import AFTER_WRITE_SECONDS, RECORD_SECONDS
from memkeeper.moments.memory_file import is_checked
from memkeeper.moments.recording import Change, changes_since, record
from memkeeper.moments.saving import notes_on_save
from memkeeper.moments.steps import notes_in_time

_MOST_SAVES_CHECKED = 5


class _Write:
    """What one call did, as far as the steps have found out."""

    def __init__(self, call: Call, mark: marks.Mark) -> None:
        self.call = call
        self.event = call.event
        self.mark = mark
        self.changes: list[Change] = []  # during the call, by anyone whose own hook has not seen to them
        self.own_changes: list[Change] = []  # those of them that the call is taken to have made


def after_write(call: Call, mark: marks.Mark) -> list[Note]:
    steps = [_record, _add_named_file, _credentials, _handoffs, _lock, _tell_holder, _saves]
    if_late = f"what a call wrote was not fully checked, as that took more than {AFTER_WRITE_SECONDS} seconds."
    return notes_in_time(call.event, steps, _Write(call, mark), AFTER_WRITE_SECONDS, if_late)


def _record(write: _Write) -> None:
    call, session = write.call, write.event.session
    for folder in call.watched_folders:
        is_ours = _may_have_written(call, folder)
        recording_began = time.time()
        if folder in call.unrecorded_folders:
            record(folder, session, RECORD_SECONDS, is_by_session=is_ours)
        if write.mark.is_known and folder not in write.mark.watched_folders:
            changes = _files_of_new_folder(folder, write.mark.began)
        else:
            began = write.mark.began if write.mark.is_known else recording_began
            changes = changes_since(folder, began, session, recording_began)
        write.changes += changes
        write.own_changes += [change for change in changes if is_ours and _is_within_reach(call, change)]


def _may_have_written(call: Call, folder: str) -> bool:
    """A file does not say who wrote it. A call that names the folder is likelier than one that does not."""
    return os.path.realpath(folder) in call.named_folders or not marks.is_named_by_another_call(folder)


def _is_within_reach(call: Call, change: Change) -> bool:
    """A file tool writes only its own file, which a memory may be a link to."""
    return call.event.tool not in FILE_TOOLS or os.path.realpath(change.path) == os.path.realpath(call.event.file)


def _files_of_new_folder(folder: str, began: float) -> list[Change]:
    """The history only takes stock of a folder that it sees for the first time."""
    real = os.path.realpath(folder)
    is_new = os.path.isdir(real) and os.path.getctime(real) > began - 1
    return [Change(real, name, "", read_text(os.path.join(real, name))) for name in signatures(real) if is_new]


def _add_named_file(write: _Write) -> None:
    """The client says what a file tool replaced, so a save is checked even where no history can be kept."""
    event = write.event
    has_worked = event.name == "PostToolUse"
    if event.tool not in FILE_TOOLS or not write.call.named_folders or not has_worked:
        return
    folder = write.call.named_folders[0]
    before = event.text("tool_response", "originalFile").removeprefix("\ufeff")  # as our own reading gives it
    saved = Change(folder, name_in(folder, event.file), before, read_text(event.file))
    write.changes = [saved, *(change for change in write.changes if change.path != saved.path)]
    write.own_changes = [saved]


def _credentials(write: _Write) -> Note | None:
    return note_on_credentials([*write.changes, *_hidden_files(write)])


def _hidden_files(write: _Write) -> list[Change]:
    """Those with a credential that changed during the call. The history leaves out a file such as `.env`."""
    changes = []
    for folder in write.call.named_folders if write.event.tool not in FILE_TOOLS else []:
        for name, finds in credentials_in_other_files(folder, searched=signatures(folder)).items():
            path = os.path.join(folder, name)
            if finds and write.mark.is_before(max(os.path.getctime(path), os.path.getmtime(path))):
                changes.append(Change(folder, name, "", read_text(path)))
    return changes


def _handoffs(write: _Write) -> Note | None:
    root, session = write.call.folders.checkout, write.event.session
    if not handoffs.is_copied(root) or handoffs.is_claimed_by(root, session):
        keeping.catch_up(root, keeping.current_writer(session), drop_claim=True)
    changed = [path for path, now in handoffs.signatures(root).items() if now != write.mark.handoffs.get(path)]
    return note_on_handoff(changed, root, write.call.folders.memory)


def _lock(write: _Write) -> Note | None:
    """The guard has already counted and admitted what a file tool names, and a command takes the lock itself."""
    if write.event.tool in FILE_TOOLS and write.call.named_folders:
        return None
    unadmitted = [change for change in write.own_changes if not change.is_by_memkeeper]
    note = None
    for folder in {change.folder for change in unadmitted}:
        changes = [change for change in unadmitted if change.folder == folder]
        lock = anothers_lock(folder, write.event.session)
        if lock:
            names = [change.name for change in changes]
            trespass.leave_for_holder(folder, names)
            note = trespass.note_for_writer(folder, lock, names)
        elif folder in write.call.named_folders:
            count_written(write.event, folder, {change.path for change in changes})
    return note


def _tell_holder(write: _Write) -> Note | None:
    return trespass.take_note_for_holder(write.call.watched_folders, write.event.session)


def _saves(write: _Write) -> Note:
    """Our own commands write no new statements: they move, mark or bring back what was there."""
    new_texts = [change for change in write.own_changes if change.after and change.after != change.before]
    saves = [change for change in new_texts if is_checked(change.name) and not change.is_by_memkeeper]
    notes = [note for change in saves[:_MOST_SAVES_CHECKED] for note in notes_on_save(write.call, change)]
    unchecked = saves[_MOST_SAVES_CHECKED:]
    if unchecked:
        others = count(len(unchecked), "more memory", "more memories")
        notes.append(Note(f"memkeeper: that call wrote {others}, not checked here. To check all: {command('lint')}"))
    return Note.joined(notes)
