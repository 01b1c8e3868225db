"""At the start: the fast path of the handoff. Most sessions have none."""

from memkeeper.claude.events import Event, Reply
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.handoff.watch import find_handoff, has_had_handoffs


def start_handoff(event: Event) -> Reply | None:
    source = event.text("source")
    if source not in ("startup", "clear"):
        return None
    root = SessionFolders(event).checkout
    path = find_handoff(root)
    if not path and not (source == "clear" and has_had_handoffs(root)):
        return None
    from memkeeper.handoff.greeting import greeting

    return greeting(event, root, path)
