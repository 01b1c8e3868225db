"""Give a new session the notes that an earlier one left. Most sessions have none, so this imports little."""

import os

from memkeeper.claude.events import Event, Reply
from memkeeper.handoff import handoff_files, session_checkout


def find_handoff(root: str) -> str | None:
    """The newer one, if the checkout has both."""
    paths = handoff_files(root)
    if not paths:
        return None
    return paths[-1]


def greet(event: Event) -> Reply | None:
    source = event.text("source")
    if source not in ("startup", "clear"):
        return None
    root = session_checkout(event)
    path = find_handoff(root)
    if not path and not (source == "clear" and _had_handoffs(root)):
        return None
    from memkeeper.handoff.greeting import greeting

    return greeting(event, root, path)


def _had_handoffs(root: str) -> bool:
    from memkeeper.handoff.watch import seen_path

    return os.path.exists(seen_path(root))
