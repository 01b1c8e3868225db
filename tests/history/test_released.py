"""What 0.1.0 stored opens whole and means the same."""

import json
import time
from pathlib import Path

import pytest

from memkeeper.history.watch import history_path

from support.world import CHECKOUT, write

SAMPLE = json.loads((CHECKOUT / "tests/data/released-history.json").read_text(encoding="utf-8"))
SESSION = "5f0c1a2b-session"


@pytest.fixture
def memory(world):
    for name, text in SAMPLE["memory"].items():
        write(world.memory / name, text).chmod(0o644)


@pytest.fixture
def history(world, memory):
    for name, text in SAMPLE["history"].items():
        write(Path(history_path(str(world.memory), name)), text)


def test_the_log_is_the_same(world, history):
    log = json.loads(world.run("log", "--json"))
    assert log == [{**entry, "adopted": ""} for entry in SAMPLE["log"]]
    shown = world.run("log")
    assert "fix: edited MEMORY.md (undone)" in shown and "undo 4" in shown
    assert "+Carts expire after a week." in world.run("diff", 1)


def test_its_versions_come_back(world, history):
    world.run("undo", 2)
    assert "Round half up." in (world.memory / "tax.md").read_text()
    world.run("restore", "cart", "--change", 1)
    assert "after a day. See [[tax]]" in (world.memory / "cart.md").read_text()


def test_a_loss_that_it_noted_is_still_told(world, history):
    assert "1 memory vanished without being retired: tabs.md" in world.hook("checkpoint")["systemMessage"]
    world.run("restore", "--change", 6)
    assert "Use tabs." in (world.memory / "tabs.md").read_text()


def test_its_report_markers_put_the_entry_and_links_back(world, memory):
    assert "retired: The ledger rounds now." in world.run("restore")
    world.run("restore", "tax")
    assert "## Money\n\n- [Tax](tax.md) — round half up\n- [Cart]" in world.index.read_text(encoding="utf-8")
    assert "See [[tax]] and [rounding](tax.md)." in (world.memory / "cart.md").read_text()


def test_its_lock_holds(world, memory, monkeypatch):
    write(world.memory / ".lock/owner.json", SAMPLE["lock"])
    record = json.loads(SAMPLE["lock"])
    monkeypatch.setattr(time, "time", lambda: record["renewed"] + 60)
    status = json.loads(world.run("lock", "status", "--json", session=SESSION))
    assert status["locked"] and status["yours"] and status["expires"] == record["renewed"] + 7200
    assert status["holder"].items() >= record["holder"].items()
    assert "monthly clean-up" in world.run("retire", "cart", "--reason", "x", status=1)
    world.run("lock", "release", session=SESSION)
