"""The checkpoint gives up in time, says what it skipped, and loses nothing by it."""

import itertools
import json
import threading
from types import SimpleNamespace

import pytest

from memkeeper.claude.deadline import OutOfTime, within
from memkeeper.claude.events import Event
from memkeeper.core import state
from memkeeper.history import checkpoint as recording
from memkeeper.install.wiring import HOOKS
from memkeeper.moments.end_of_turn import end_of_turn
from memkeeper.moments.limits import CHECKPOINT_SECONDS

from support.world import short_of_time, write


def fire(world, event):
    payload = {"hook_event_name": event, "session_id": "one", "cwd": str(world.project)}
    return end_of_turn(Event(json.dumps(payload).encode()))


def summaries(world):
    return [entry["summary"] for entry in json.loads(world.run("log", "--json"))]


def time_runs_out_after(monkeypatch, files):
    readings = itertools.chain([0] * files, itertools.repeat(float("1e300")))
    clock = SimpleNamespace(**{**vars(recording.time), "monotonic": lambda: next(readings)})
    monkeypatch.setattr(recording, "time", clock)


def test_every_event_has_a_budget_under_half_its_timeout():
    timeouts = {hook.event: hook.timeout for hook in HOOKS if hook.name == "checkpoint"}
    assert timeouts.keys() == CHECKPOINT_SECONDS.keys()
    assert all(CHECKPOINT_SECONDS[event] < timeout / 2 for event, timeout in timeouts.items())


def test_work_that_overruns_is_left_and_an_error_is_passed_on():
    go_on = threading.Event()
    with pytest.raises(OutOfTime):
        within(0.01, go_on.wait)
    go_on.set()
    assert within(60, go_on.wait)
    with pytest.raises(ZeroDivisionError):
        within(60, lambda: 1 / 0)


def test_a_busy_history_is_skipped_and_caught_up_with(world):
    world.run("log")
    world.remember("tax")
    with state.mutex(str(world.memory), "history"):
        reply = world.hook("checkpoint", "SessionEnd", env=short_of_time("hook"))
    assert list(reply) == ["systemMessage"]
    assert "within 3 s, the checkpoint skipped recording the latest changes" in reply["systemMessage"]
    assert world.hook("checkpoint", "Stop") is None
    assert summaries(world) == ["added MEMORY.md, tax.md"]


def test_files_left_unread_at_the_first_checkpoint_are_no_additions_later(world, monkeypatch):
    for name in "abcde":
        world.remember(name, age_days=1)
    for left in ("4 files", "2 files"):
        threading.Event().wait(0.05)  # a file written in this tick of the clock is always read again
        time_runs_out_after(monkeypatch, files=2)
        assert f"skipped recording {left} (" in fire(world, "Stop")["systemMessage"]
    monkeypatch.undo()
    assert fire(world, "Stop") is None
    assert summaries(world) == []
    (world.memory / "a.md").unlink()
    world.run("log")
    world.remember("a", "Anew.", listed=False)
    assert summaries(world) == ["added a.md", "removed a.md"]


def test_an_edit_left_unread_is_recorded_next_time(world, monkeypatch):
    path = world.remember("tax")
    fire(world, "SessionStart")
    write(path, "Edited.")
    threading.Event().wait(0.05)
    time_runs_out_after(monkeypatch, files=0)
    assert "tax.md" in fire(world, "Stop")["systemMessage"]
    monkeypatch.undo()
    assert summaries(world) == ["edited tax.md"]
