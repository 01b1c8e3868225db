"""Before a tool call: the fast path. Nearly always memory is as it was recorded, and the call names none of it."""

from memkeeper.claude.events import FILE_TOOLS, Event, Reply, is_denial
from memkeeper.lock import has_lock, has_news_for_holder, refused_saves
from memkeeper.moments import marks
from memkeeper.moments.call import Call


def before_call(event: Event) -> Reply | None:
    """A denial, a note or nothing. "Allow" would switch off the client's own permission prompts."""
    if not event.can_write:
        return None
    call = Call(event)
    reply = None
    if _needs_guarding(call):
        from memkeeper.moments.guarding import guard

        reply = guard(call)
    if not is_denial(reply):
        marks.leave(call)
    return reply


def _needs_guarding(call: Call) -> bool:
    is_save = call.event.tool in FILE_TOOLS and bool(call.named_folders)
    if is_save or any(map(has_lock, call.named_folders)) or call.names_handoff:
        return True
    if call.unrecorded_folders or call.uncopied_checkouts:
        return True
    session = call.event.session
    return any(has_news_for_holder(folder) or refused_saves(folder, session) for folder in call.watched_folders)
