"""Bring along what memkeeper kept for an adopted folder: its history, and after a move the project's handoffs."""

import os

from memkeeper.core import state
from memkeeper.core.text import count
from memkeeper.handoff import copies
from memkeeper.history import adopting
from memkeeper.history.apply import catch_up, history, up_to_date
from memkeeper.history.watch import history_path


def adopt_history(folder: str, source: str, renames: dict[str, str], dry_run: bool) -> list[str]:
    """Returns what to tell the person. A folder from another machine has no history here."""
    if not os.path.isdir(history_path(source)):
        return []
    with history(source) as theirs:
        if os.path.isdir(source):  # one that was moved away has lost nothing
            catch_up(theirs)
        records = list(map(theirs.record, theirs.ids()))
    with up_to_date(folder) as store:
        new = adopting.not_yet_here(store, source, records)
        if new and not dry_run:
            adopting.bring(store, theirs, new, renames)
    if not new:
        return []
    return [f"{'Would bring' if dry_run else 'Brought'} {count(len(new), 'earlier change')} into the history"]


def adopt_handoffs(root: str, source: str, given: str, dry_run: bool) -> list[str]:
    """Only after a move: a project that is still at the old path keeps its handoffs."""
    remembered = state.read_or_empty(state.folder_state(source, "project.json")).get("root")
    old_root = remembered or os.path.abspath(os.path.expanduser(given))
    if os.path.exists(old_root):
        return []
    brought = copies.follow_move(old_root, root, dry_run)
    if not brought:
        return []
    return [f"{'Would bring' if dry_run else 'Brought'} {count(brought, 'handoff')}"]
