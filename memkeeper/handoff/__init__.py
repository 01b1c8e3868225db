"""HANDOFF.md: start one, keep a copy of each, give a session the right one, and say what has drifted since."""

import os

from memkeeper.claude.events import Event
from memkeeper.claude.folders import checkout_root, project_root

NAME = "HANDOFF.md"
PLACES = (NAME, os.path.join(".claude", NAME))


def handoff_files(root: str) -> list[str]:
    """The checkout's handoff files, oldest first."""
    paths = [os.path.join(root, place) for place in reversed(PLACES)]
    return sorted(filter(os.path.isfile, paths), key=os.path.getmtime)


def session_checkout(event: Event) -> str:
    """The session may have entered a worktree since it was launched."""
    if event.cwd != event.launch and project_root(event.cwd) == project_root(event.launch):
        return checkout_root(event.cwd)
    return checkout_root(event.launch)
