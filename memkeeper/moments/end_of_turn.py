"""At the end of a turn, and as a session starts or ends: the fast path. Most turns leave nothing to see to."""

import os

from memkeeper.claude import whereabouts
from memkeeper.claude.events import Event, Reply
from memkeeper.claude.folders import checkout_root, memory_is_on
from memkeeper.core.state import FAILURE_NOTICE, folder_state, state_path
from memkeeper.handoff import watch as handoffs
from memkeeper.history.watch import LOSSES, history_path, is_dated
from memkeeper.lock import has_lock, has_open_turn
from memkeeper.moments import marks
from memkeeper.moments.call import Call


def end_of_turn(event: Event) -> Reply | None:
    if not event.session:
        return None
    if event.name == "SessionStart":
        whereabouts.note_start(event)
    if event.text("source") != "compact":  # that may fall in the middle of a turn
        marks.clear(event)
    call = Call(event)
    checkouts = [root for root in {call.folders.checkout, checkout_root(event.launch)} if _handoff_is_due(event, root)]
    reply = None
    if checkouts or (_memory_is_due(call) and memory_is_on(event.launch)):
        from memkeeper.moments.checkpoint import checkpoint

        reply = checkpoint(call, checkouts)
    if event.name == "SessionEnd":
        whereabouts.note_end(event)
    return reply


def _handoff_is_due(event: Event, root: str) -> bool:
    if not handoffs.is_copied(root) or handoffs.is_claimed_by(root, event.session):
        return True
    return event.text("source") == "resume" and handoffs.has_had_handoffs(root)


def _memory_is_due(call: Call) -> bool:
    folder = call.folders.memory
    if call.unrecorded_folders or os.path.exists(history_path(folder, LOSSES)):
        return True
    if call.event.name != "SessionEnd" and not is_dated(folder):
        return True
    if call.event.name == "SessionStart":
        return os.path.exists(state_path(FAILURE_NOTICE)) or _lacks_a_first_record(folder)
    return any(has_lock(watched) or has_open_turn(watched) for watched in call.watched_folders)


def _lacks_a_first_record(folder: str) -> bool:
    """Of whose memory it is, or of when its text was written."""
    records = [folder_state(folder, name) for name in ("project.json", "origins.json")]
    return os.path.isdir(folder) and not all(map(os.path.exists, records))
