"""How long each hook may take, how much it reads, and which checkout it judges by."""

import os

from memkeeper.claude.events import Event
from memkeeper.claude.folders import checkout_root, project_root

START_SECONDS = 8
START_PROJECT_SECONDS = 3  # of those, for asking about the project
NOTE_SECONDS = 3  # after a Read, a save or a shell command
NOTE_PROJECT_SECONDS = 2
LEDGER_SECONDS = 4
MAX_CHARACTERS = 256 * 1024  # of one file
NOTE_CHARACTERS = 64 * 1024  # the same in mid-session, where there is less time


def read_start(path: str, size: int) -> bytes:
    """Empty for what cannot be read, or is no plain file."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(size)
    except OSError:
        return b""


def session_launch(event: Event) -> str:
    """Where the session started, or the worktree of the same project that it has entered since."""
    if event.cwd != event.launch:
        checkout = checkout_root(event.cwd)
        if checkout != checkout_root(event.launch) and project_root(checkout) == project_root(event.launch):
            return checkout
    return os.path.realpath(event.launch)
