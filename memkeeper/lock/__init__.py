"""The one-writer lock, and what a session may do while another holds it."""

import os

from memkeeper.core.state import folder_state, path_key

LOCK = ".lock"
# In a folder's cache. Each is there only while it has something to say, so a fast path need not read it.
TURNS = "turns"
TRESPASS = "trespass"
# In a folder's state: the saves that the lock refused, and the ending of those that nobody has been told of.
REFUSED = "refused"
WAITING = ".waiting"


def has_lock(folder: str) -> bool:
    """Whether there is one at all. It may be abandoned."""
    return os.path.exists(os.path.join(folder, LOCK))


def has_open_turn(folder: str) -> bool:
    return os.path.exists(folder_state(folder, "cache", TURNS))


def has_news_for_holder(folder: str) -> bool:
    return has_lock(folder) and os.path.exists(folder_state(folder, "cache", TRESPASS))


def refused_saves(folder: str, session: str | None) -> list[str]:
    """The files of those that still wait, of one session or of any."""
    start = "" if session is None else path_key(session)
    try:
        entries = list(os.scandir(folder_state(folder, REFUSED)))
    except OSError:
        return []
    return [entry.path for entry in entries if entry.name.startswith(start) and entry.name.endswith(WAITING)]
