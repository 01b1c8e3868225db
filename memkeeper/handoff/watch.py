"""Tell cheaply whether a checkout's handoffs have changed. This runs after every turn, so it imports little."""

import os

from memkeeper.claude.events import Event
from memkeeper.claude.folders import checkout_root
from memkeeper.core import state
from memkeeper.handoff import handoff_files, session_checkout


def seen_path(root: str) -> str:
    return state.folder_state(root, "handoffs", "seen.json")


def signatures(root: str) -> dict[str, list[int]]:
    """By path, oldest file first. The ctime shows an edit that keeps size and mtime."""
    found = {}
    for path in handoff_files(root):
        status = os.stat(path)
        found[path] = [status.st_size, status.st_ctime_ns, status.st_mtime_ns]
    return found


def keep_copies(event: Event) -> None:
    """The checkpoint's step: copy each handoff that is new or has changed."""
    if not event.session:
        return
    roots = [session_checkout(event)]
    if event.cwd != event.launch:
        roots.append(checkout_root(event.launch))
    for root in dict.fromkeys(roots):
        if _needs_a_look(event, root):
            from memkeeper.handoff.keeping import at_checkpoint

            at_checkpoint(event, root)


def _needs_a_look(event: Event, root: str) -> bool:
    seen = state.read_record(seen_path(root))
    if signatures(root) != seen.get("files", {}):
        return True
    if not seen:
        return False
    is_writing = seen.get("claim", {}).get("session") == event.session
    return is_writing or event.text("source") == "resume"
