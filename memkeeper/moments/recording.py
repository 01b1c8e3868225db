"""Record a memory folder in the history, and read back what has changed in it."""

import os
import time
from itertools import takewhile
from typing import NamedTuple

from memkeeper.core.budget import allowed
from memkeeper.history.apply import catch_up, complete_interrupted, history
from memkeeper.history.records import FileChange, Record
from memkeeper.history.store import Store
from memkeeper.history.watch import PENDING, history_path
from memkeeper.lock.record import current_caller, session_author

_SHARE_FOR_READING = 0.5  # of the time. The rest is for saving what was read, so that the next hook goes on from there


class Change(NamedTuple):
    """A file of a memory folder, with its text before and after. Where there was no file, the text is empty."""

    folder: str
    name: str
    before: str
    after: str
    is_by_memkeeper: bool = False

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.name)


def record(folder: str, session: str, seconds: float, is_by_session: bool) -> list[str]:
    """Returns the files that there was no time for."""
    deadline = time.monotonic() + allowed(seconds, "hook") * _SHARE_FOR_READING
    if os.path.exists(history_path(folder, PENDING)):
        complete_interrupted(folder, current_caller(session))
    author = f"seen after {session_author(session)}" if is_by_session else ""
    with history(folder) as store:
        return catch_up(store, author, deadline)


def changes_since(folder: str, began: float, session: str, recorded_here_since: float) -> list[Change]:
    """Those recorded since then, less those that the hook after another call has put down to that call."""
    store = Store(folder)
    records = takewhile(lambda record: record.time >= began, store.newest_first())
    changes: dict[str, Change] = {}
    for record in reversed([record for record in records if _may_be_ours(record, session, recorded_here_since)]):
        for file in record.files:
            if os.path.isabs(file.name):  # a command may also change our own files, or the project's
                continue
            before = changes[file.name].before if file.name in changes else _text_before(store, record, file)
            changes[file.name] = Change(store.folder, file.name, before, store.text(file.after), record.ours)
    return list(changes.values())


def _may_be_ours(record: Record, session: str, recorded_here_since: float) -> bool:
    if record.ours:
        return not record.author.startswith("session ") or record.is_by(session_author(session))
    return not record.author or record.time >= recorded_here_since


def _text_before(store: Store, record: Record, file: FileChange) -> str:
    """A file that was only renamed has no new text."""
    removed = {other.before.blob for other in record.files if other.before and not other.after}
    if file.after and file.after.blob in removed:
        return store.text(file.after)
    return store.text(file.before)
