"""A write that got by the lock: what the session that made it is told, and what is left for the holder."""

import time

from memkeeper.claude.events import Note
from memkeeper.core import cache, state
from memkeeper.core.command_line import command
from memkeeper.core.text import one_line, some
from memkeeper.lock import TRESPASS, has_news_for_holder
from memkeeper.lock.record import Lock, current_caller, live_lock


def leave_for_holder(folder: str, names: list[str]) -> None:
    earlier = cache.load(folder, TRESPASS).get("names", [])
    cache.save(folder, TRESPASS, {"names": sorted({*earlier, *names})})


def note_for_writer(folder: str, lock: Lock, names: list[str]) -> Note:
    news = f"{some(names)} changed during that call, while memory is locked by {lock.describe(time.time())}."
    return Note(
        f"memkeeper: {news} The change is recorded, and the holder is told. "
        f"If the call made it, write nothing more to {one_line(folder)} until the lock ends, and tell the person.",
        f"memkeeper: {news} To see the change: {command('log', '--memory', folder)}",
    )


def take_note_for_holder(folders: list[str], session: str) -> Note:
    return Note.joined([_take_note(folder, session) for folder in folders if has_news_for_holder(folder)])


def _take_note(folder: str, session: str) -> Note:
    """It is given once, and dropped when no session is left to give it to."""
    lock = live_lock(folder, time.time())
    is_for_this_session = lock is not None and lock.belongs_to(current_caller(session))
    if lock and lock.holder.session and not is_for_this_session:
        return Note()
    names = cache.load(folder, TRESPASS).get("names")
    state.remove(state.folder_state(folder, "cache", TRESPASS))
    if not names or not is_for_this_session:
        return Note()
    news = f"{some(names)} changed from outside this session, although it holds the lock on memory."
    return Note(
        f"memkeeper: {news} The change is recorded. Read what changed in {one_line(folder)} before you write there.",
        f"memkeeper: {news} To see the change: {command('log', '--memory', folder)}",
    )
