"""Where and when each running session started, so that a person can tell which one is meant."""

import os
import time

from memkeeper.claude.events import Event
from memkeeper.claude.folders import checkout_root
from memkeeper.core import dot_git, state
from memkeeper.core.paths import with_tilde

_KEEP_SECONDS = 30 * 86400  # a client that is killed sends no SessionEnd
_BRANCH_MARK = "refs/heads/"


def _record_path(session: str) -> str:
    return state.state_path("whereabouts", f"{state.path_key(session)}.json")


def note_start(event: Event) -> None:
    path = _record_path(event.session)
    if event.text("source") == "compact" and os.path.exists(path):
        return
    record = {"folder": event.launch, "started": time.time()}
    state.write_atomically(path, state.encode_record(record), durable=False)


def note_end(event: Event) -> None:
    try:
        state.remove(_record_path(event.session))
        for entry in os.scandir(state.state_path("whereabouts")):
            if entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
                os.unlink(entry.path)
    except OSError:  # another session may be tidying up too
        return


def whereabouts(session: str) -> str:
    """Such as "in ~/code/shop on main, started 2026-03-02 09:15". Empty if its start was not seen."""
    try:
        record = state.read_or_empty(_record_path(session))
        folder = str(record["folder"])
        started = time.strftime("%Y-%m-%d %H:%M", time.localtime(record["started"]))
    except (KeyError, TypeError):
        return ""
    place = f"in {with_tilde(folder)}"
    branch = _branch(folder)
    if branch:
        place += f" on {branch}"
    return f"{place}, started {started}"


def _branch(folder: str) -> str:
    """Empty when there is none to name."""
    own, _ = dot_git.git_folders(checkout_root(folder))
    head = dot_git.head(own)
    if not head.startswith(_BRANCH_MARK) or head.endswith("/.invalid"):  # detached, or kept in a reftable
        return ""
    return head.removeprefix(_BRANCH_MARK)
