"""Find a checkout's handoffs, and tell cheaply whether they have changed. This runs around every call."""

import os

from memkeeper.core import state

NAME = "HANDOFF.md"
PLACES = (NAME, os.path.join(".claude", NAME))


def handoff_files(root: str) -> list[str]:
    """The checkout's handoff files, oldest first."""
    paths = [os.path.join(root, place) for place in reversed(PLACES)]
    return sorted(filter(os.path.isfile, paths), key=os.path.getmtime)


def find_handoff(root: str) -> str | None:
    """The newer one, if the checkout has both."""
    paths = handoff_files(root)
    if not paths:
        return None
    return paths[-1]


def seen_path(root: str) -> str:
    return state.folder_state(root, "handoffs", "seen.json")


def signatures(root: str) -> dict[str, list[int]]:
    """By path, oldest file first. The ctime shows an edit that keeps size and mtime."""
    found = {}
    for path in handoff_files(root):
        status = os.stat(path)
        found[path] = [status.st_size, status.st_ctime_ns, status.st_mtime_ns]
    return found


def is_copied(root: str) -> bool:
    """Whether the copies have the checkout's handoffs as they are now."""
    return bool(signatures(root) == state.read_record(seen_path(root)).get("files", {}))


def uncopied_files(root: str) -> list[str]:
    seen = state.read_record(seen_path(root)).get("files", {})
    return [path for path, signature in signatures(root).items() if signature != seen.get(path)]


def is_claimed_by(root: str, session: str) -> bool:
    return bool(state.read_record(seen_path(root)).get("claim", {}).get("session") == session)


def has_had_handoffs(root: str) -> bool:
    return os.path.exists(seen_path(root))
