"""Every format that a released commit stored opens whole, and means what it meant then."""

import json
import os
import sys
import time

import pytest

from support import released_state
from support.released_state import SESSION, laptop
from support.world import CHECKOUT, contents, memory_text, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the samples were written on Linux, with cron")

SAMPLES = {path.stem: path for path in sorted((CHECKOUT / "tests/data/released-state").glob("*.json"))}
since_the_second_release = pytest.mark.parametrize("answers", sorted(SAMPLES.keys() - {"992281d"}), indirect=True)


@pytest.fixture(params=SAMPLES)
def answers(request, world, monkeypatch):
    """Lays the sample out, sets the clock to a minute later, and gives what the release said."""
    released_state.use_a_scratch_crontab(world)
    monkeypatch.setenv("PATH", world.environment["PATH"])
    sample = released_state.lay_out(world, SAMPLES[request.param])
    monkeypatch.setattr(time, "time", lambda: sample["time"] + 60)
    return sample["answers"]


def ask(world, *command):
    return json.loads(world.run(*command, "--json", session=SESSION, status=None))


def test_the_log_is_the_same(world, answers):
    log = ask(world, "log")
    assert len(log) == 5
    assert all(now.items() >= then.items() for now, then in zip(log, answers["log"], strict=True))


def test_every_change_can_be_undone(world, answers):
    for number in (5, 4, 3, 2, 1):
        world.run("undo", number, session=SESSION)
    names = {path.stem for path in world.memory.rglob("*.md")}
    assert names == {"MEMORY", "cart", "tax", "tabs", "legacy", "checked", "prices"}
    assert (world.memory / "cart.md").read_text() == memory_text("cart", "Carts expire after a day. See [[tax]].")
    assert not list(world.config.glob("memkeeper/folders/*/kept.json"))


def test_a_retired_memory_comes_back_with_its_line_and_links(world, answers):
    world.run("restore", "tax", session=SESSION)
    assert world.index.read_text().splitlines()[1] == "- [tax](tax.md) — always follow the tax rule"
    assert "See [[tax]]." in (world.memory / "cart.md").read_text()


def test_a_noted_loss_is_still_told(world, answers):
    assert "1 memory vanished without being retired: tabs.md" in world.hook("checkpoint")["systemMessage"]


def test_what_was_kept_stays_settled(world, answers):
    def reported(lint):
        return {finding["file"] for finding in lint["findings"]}

    assert reported(ask(world, "lint", "--select", "*")) == reported(answers["lint"])
    next(world.config.glob("memkeeper/folders/*/kept.json")).unlink()
    assert {"checked.md", "prices.md"} <= reported(ask(world, "lint", "--select", "*"))


@since_the_second_release
def test_the_ledger_keeps_its_origins_and_knows_its_passages(world, answers):
    path = next(world.config.glob("memkeeper/folders/*/origins.json"))
    then = json.loads(path.read_text())
    legacy = world.memory / "legacy.md"
    write(legacy, legacy.read_text() + "\nOne more passage.\n")
    world.hook("checkpoint")
    now = json.loads(path.read_text())
    assert now["moments"][:-1] == then["moments"]
    assert now["passages"].items() > then["passages"].items()
    assert len(now["passages"]) == len(then["passages"]) + 1


@since_the_second_release
def test_an_adoption_goes_on_where_it_stopped(world, answers):
    write(laptop(world) / "fonts.md", memory_text("fonts", "Headings use a sans."))
    assert "Updated fonts.md" in world.run("adopt", laptop(world), session=SESSION)


def test_the_handoffs_are_listed_and_shown(world, answers):
    listed = {handoff["title"]: handoff for handoff in ask(world, "handoff", "list")}
    assert {title: handoff["status"] for title, handoff in listed.items()} == {"Release": "done", "Refunds": "open"}
    assert "Publish the tag." in world.run("handoff", "show", listed["Release"]["number"])


def test_the_lock_holds(world, answers):
    lock = ask(world, "lock", "status")
    assert lock.pop("holder").items() >= answers["lock"].pop("holder").items()
    assert lock.items() >= answers["lock"].items()
    assert "monthly clean-up" in world.run("retire", "cart", "--reason", "done", status=1)


def test_the_schedule_and_its_last_run_are_the_same(world, answers):
    assert ask(world, "schedule", "status").items() >= answers["schedule"].items()


def test_uninstall_finds_what_was_installed_and_keeps_the_backup(world, answers):
    backups = contents(world.config / "memkeeper/backups")
    world.run("uninstall")
    assert json.loads(world.settings.read_text()) == {"model": "opus"}
    assert (world.home / "crontab").read_text() == ""
    assert not os.path.exists(world.config / "memkeeper/bin")
    assert contents(world.config / "memkeeper/backups").items() >= backups.items()
