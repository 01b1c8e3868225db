"""Before a tool call: the fast path. Nearly always memory is as it was recorded, and the call names none of it."""

from memkeeper.claude.events import FILE_TOOLS, Event, Reply, is_denial, merged, reply_with
from memkeeper.lock import has_lock, has_news_for_holder, refused_saves
from memkeeper.moments import marks
from memkeeper.moments.call import Call
from memkeeper.moments.running import report_fault
from memkeeper.triggers.armed import candidates_for


def before_call(event: Event) -> Reply | None:
    """A denial, a question, a note or nothing. "Allow" would switch off the client's own permission prompts."""
    call = Call(event)
    reply = None
    if event.can_write and _needs_guarding(call):
        from memkeeper.moments.guarding import guard

        reply = guard(call)
    if not is_denial(reply):
        reply = merged(reply, _rules_reply(call))
    if event.can_write and not is_denial(reply):
        marks.leave(call)
    return reply


def _rules_reply(call: Call) -> Reply | None:
    try:
        candidates = candidates_for(call.event, call.folders, call.memory_listing)
        if not candidates:
            return None
        from memkeeper.moments.stopping import hold_to_rules

        return hold_to_rules(call.event, call.folders, candidates)
    except Exception as error:  # which must not cost the guard its reply
        return reply_with(call.event, [report_fault(call.event, error)])


def _needs_guarding(call: Call) -> bool:
    is_save = call.event.tool in FILE_TOOLS and bool(call.named_folders)
    if is_save or any(map(has_lock, call.named_folders)) or call.names_handoff:
        return True
    if call.unrecorded_folders or call.uncopied_checkouts:
        return True
    session = call.event.session
    return any(has_news_for_holder(folder) or refused_saves(folder, session) for folder in call.watched_folders)
