"""The checkpoint hook. With nothing changed it loads none of the history's machinery."""

import os

from memkeeper.claude.events import Event, Reply, session_context
from memkeeper.claude.folders import memory_dir, memory_is_on
from memkeeper.history.watch import LOSSES, history_path, is_unchanged
from memkeeper.state import FAILURE_NOTICE, UNATTENDED, folder_state, state_path


def checkpoint(event: Event) -> Reply | None:
    if not event.session or not memory_is_on(event.launch):
        return None
    folder, starting = memory_dir(event.launch), event.name == "SessionStart"
    if starting:
        from memkeeper.repo.identity import remember_project

        remember_project(folder, event.launch)
    elif os.path.exists(os.path.join(folder, ".lock")) or os.path.exists(folder_state(folder, "cache", "turns")):
        from memkeeper.lock.turns import finish

        finish(event, folder)
    if not is_unchanged(folder):
        _record(folder, event.session, "" if starting else f"seen after session {event.session[:8]}")
    # A scheduled session must not use up a notice that is meant for the person.
    return _notices(folder) if starting and UNATTENDED not in os.environ else None


def _record(folder: str, session: str, author: str) -> None:
    from memkeeper.history.apply import recover, up_to_date
    from memkeeper.history.store import Store
    from memkeeper.lock.record import current_caller

    if Store(folder).pending():
        recover(folder, current_caller(session))
    with up_to_date(folder, author):
        pass


def _notices(folder: str) -> Reply | None:
    notices = []
    if os.path.exists(history_path(folder, LOSSES)):
        from memkeeper.history.apply import history
        from memkeeper.history.losses import take_notice

        with history(folder) as store:
            notices.append(take_notice(store))
    if os.path.exists(path := state_path(FAILURE_NOTICE)):
        with open(path, encoding="utf-8") as file:
            notices.append(file.read())
        os.unlink(path)
    told = "\n".join(f"memkeeper: {notice}" for notice in notices if notice)
    return session_context(f"{told}\nTell the person. Do not act on this unless they ask.", told) if told else None
