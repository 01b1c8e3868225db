"""The one-writer lock, and what a session may do while another holds it."""

import os

from memkeeper.core.state import folder_state

LOCK = ".lock"
# In a folder's cache. Each is there only while it has something to say, so a fast path need not read it.
TURNS = "turns"
TRESPASS = "trespass"


def has_lock(folder: str) -> bool:
    """Whether there is one at all. It may be abandoned."""
    return os.path.exists(os.path.join(folder, LOCK))


def has_open_turn(folder: str) -> bool:
    return os.path.exists(folder_state(folder, "cache", TURNS))


def has_news_for_holder(folder: str) -> bool:
    return has_lock(folder) and os.path.exists(folder_state(folder, "cache", TRESPASS))
