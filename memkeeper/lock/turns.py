"""Count the memory files that a session writes in one turn, and let go when the turn or session ends."""

import contextlib
import time
from collections.abc import Iterator

from memkeeper.claude.events import Event
from memkeeper.core import cache, state
from memkeeper.lock import TURNS, transitions
from memkeeper.lock.record import current_caller, read_lock


@contextlib.contextmanager
def writing(event: Event, folder: str, paths: set[str]) -> Iterator[int]:
    """Yield how many files the turn has written, these included. They count only if nothing is raised."""
    with state.mutex(folder, TURNS):
        now, prompt = time.time(), event.text("prompt_id")
        turns = _recent_turns(folder)
        _, last_prompt, earlier = turns.get(event.session, (0, "", set()))
        files = (earlier if last_prompt == prompt else set()) | paths
        yield len(files)
        cache.save(folder, TURNS, {**turns, event.session: (now, prompt, files)})


def _recent_turns(folder: str) -> dict[str, tuple[float, str, set[str]]]:
    """By session: when it last wrote, in which prompt, and what. An interrupted turn sends no Stop."""
    return {session: turn for session, turn in cache.load(folder, TURNS).items() if turn[0] > time.time() - 3600}


def finish(event: Event, folder: str) -> None:
    """A lease ends with the turn. An explicit lock ends with the client, which outlives /clear and /branch."""
    with state.mutex(folder, TURNS):
        if turns := {key: turn for key, turn in _recent_turns(folder).items() if key != event.session}:
            cache.save(folder, TURNS, turns)
        else:  # the hook takes its absence to mean that there is nothing to do
            state.remove(state.folder_state(folder, "cache", TURNS))
    lock, caller = read_lock(folder), current_caller(event.session)
    leaving = event.name == "SessionEnd" and event.text("reason") not in ("clear", "resume")
    if lock and lock.belongs_to(caller) and (leaving or lock.kind == "lease"):
        with contextlib.suppress(transitions.Locked):
            transitions.release(folder, caller)
