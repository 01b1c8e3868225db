"""After a tool call that can write, whether it worked or failed: the fast path. Most calls change nothing of ours."""

import os

from memkeeper.claude.events import FILE_TOOLS, Event, Note, Reply, reply_with
from memkeeper.handoff import watch as handoffs
from memkeeper.history.watch import last_look
from memkeeper.lock import has_news_for_holder
from memkeeper.moments import marks
from memkeeper.moments.call import Call
from memkeeper.moments.git_signature import commits_since, git_signature

# A file that one of these removes leaves no trace in git's own files.
_REMOVING = {"rm", "mv", "rmdir", "unlink", "-delete", "remove-item", "move-item", "rename-item", "del", "ren", "move"}


def after_call(event: Event) -> Reply | None:
    """A call may change memory and the project both. Each has its own work, so that neither pays for the other's."""
    if not event.can_write:
        return None
    call = Call(event)
    mark = marks.take(event)
    notes: list[Note] = []
    if _has_memory_changed(call, mark) or _has_handoff_changed(call, mark):
        from memkeeper.moments.after_write import after_write

        notes += after_write(call, mark)
    if _may_be_rule_file(event.file):
        from memkeeper.moments.arming import note_on_rule_file

        notes += filter(None, [note_on_rule_file(event, call.folders)])
    commits, has_staged = _done_in_git(call, mark)
    has_removed = _has_removing_word(call)
    if commits or has_staged or has_removed:
        from memkeeper.moments.outdating import after_project_change

        notes += after_project_change(call, mark.began, commits, has_removed)
    return reply_with(event, notes)


def _has_memory_changed(call: Call, mark: marks.Mark) -> bool:
    """Another call's hook may have recorded the change already."""
    if call.unrecorded_folders or call.named_folders:
        return True
    if any(map(has_news_for_holder, call.watched_folders)):
        return True
    latest_look = max(map(last_look, call.watched_folders)) / 1e9
    return mark.is_known and mark.is_before(latest_look)


def _has_handoff_changed(call: Call, mark: marks.Mark) -> bool:
    return call.names_handoff or handoffs.signatures(call.folders.checkout) != mark.handoffs


def _may_be_rule_file(path: str) -> bool:
    return path.endswith(".md") and f"{os.sep}rules{os.sep}" in path


def _done_in_git(call: Call, mark: marks.Mark) -> tuple[int, bool]:
    """How many commits the call made, and whether it changed the index without moving HEAD."""
    checkout = call.folders.checkout
    if call.event.tool in FILE_TOOLS:
        return 0, False
    if mark.checkout != checkout:  # there is nothing to compare with, so git is asked about the last commit
        return int(any("commit" in command.words for command in call.commands)), False
    now = git_signature(checkout)
    has_staged = now["index"] != mark.git["index"] and now["reflog"] == mark.git["reflog"]
    return commits_since(checkout, mark.git, now), has_staged


def _has_removing_word(call: Call) -> bool:
    words = [piece for command in call.commands for word in command.words for piece in word.lower().split()]
    return any(os.path.basename(word) in _REMOVING for word in words)
