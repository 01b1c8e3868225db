"""The mark that the hook before a call leaves for the hook after it. Together the marks show the calls under way."""

import json
import os
import time

from memkeeper.claude.events import Event
from memkeeper.claude.settings import load
from memkeeper.core.state import make_private_dir, path_key, state_path
from memkeeper.handoff import watch as handoffs
from memkeeper.moments.call import Call
from memkeeper.moments.git_signature import git_signature

_KEEP_SECONDS = 3600  # a call that the person refuses, or whose client is killed, has no hook after it
_USUAL_SECONDS = 20  # of a call, where the client does not say
_SLACK_SECONDS = 10  # between a call's end and its hook
_CLOCK_TICK_SECONDS = 0.02  # by which a file's time may lag


class Mark:
    """How things stood when a call began. Without a mark on disk only the time is known, and only roughly."""

    def __init__(self, event: Event) -> None:
        fields = load(_path(event))
        duration = event.number("duration_ms") / 1000 or _USUAL_SECONDS
        self.is_known = bool(fields)
        self.began: float = fields.get("began", time.time() - duration - _SLACK_SECONDS)
        self.watched_folders: list[str] = fields.get("watched_folders", [])
        self.checkout: str = fields.get("checkout", "")
        self.git: dict[str, int] = fields.get("git", {})
        self.handoffs: dict[str, list[int]] = fields.get("handoffs", {})

    def is_before(self, file_time: float) -> bool:
        return file_time > self.began - _CLOCK_TICK_SECONDS


def leave(call: Call) -> None:
    checkout = call.folders.checkout
    fields = {
        "began": time.time(),
        "watched_folders": call.watched_folders,
        "named_folders": call.named_folders,
        "checkout": checkout,
        "git": git_signature(checkout),
        "handoffs": handoffs.signatures(checkout),
    }
    try:
        make_private_dir(state_path("calls"))
        with open(_path(call.event), "wb") as file:
            file.write(json.dumps(fields).encode())
    except OSError:  # the hook after the call does without
        return


def take(event: Event) -> Mark:
    mark = Mark(event)
    _remove(_path(event))
    return mark


def is_named_by_another_call(folder: str) -> bool:
    """Whether a call that is under way may be writing there. Ask while this call has no mark."""
    real = os.path.realpath(folder)
    return any(real in load(path).get("named_folders", []) for path in _all())


def clear(event: Event) -> None:
    """At the end of a turn. A subagent in the background may still have a call under way."""
    for path in _all():
        is_this_turns = os.path.basename(path).startswith(_context(event))
        if is_this_turns or load(path).get("began", time.time()) < time.time() - _KEEP_SECONDS:
            _remove(path)


def _context(event: Event) -> str:
    return path_key(f"{event.session} {event.text('agent_id')}")


def _path(event: Event) -> str:
    return state_path("calls", f"{_context(event)}-{path_key(event.text('tool_use_id'))}.json")


def _all() -> list[str]:
    try:
        return [entry.path for entry in os.scandir(state_path("calls"))]
    except OSError:
        return []


def _remove(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:  # there was none, or another hook was quicker
        return
