"""After a project has moved, `adopt` brings its history and its handoffs."""

import json

import pytest

from memkeeper.claude.folders import slug

from support.world import write


@pytest.fixture
def old(world):
    """The memory folder of the project's old path. tax.md was deleted there, and cart.md edited."""
    world.remember("cart", "Carts expire after a day.")
    tax = world.remember("tax", "Round half up.")
    world.hook("checkpoint")
    world.remember("cart", "Carts expire after a week.", listed=False)
    world.run("log")
    for task in ("Release", "Refunds"):
        write(world.project / "HANDOFF.md", f"# {task}\n\nGo on with {task}.\n")
        world.run("handoff", "done" if task == "Release" else "list")
    tax.unlink()
    folder = world.memory
    world.old_project = world.project
    world.project = world.project.rename(world.project.with_name("moved"))
    world.memory = world.config / "projects" / slug(str(world.project)) / "memory"
    return folder


def summaries(world):
    return [entry["summary"] for entry in json.loads(world.run("log", "--json"))]


def handoffs(world):
    return [(row["title"], row["status"]) for row in json.loads(world.run("handoff", "list", "--json"))]


@pytest.mark.parametrize("seen_first", [False, True])
def test_the_history_and_the_handoffs_come_once(world, old, seen_first):
    if seen_first:
        world.run("handoff", "list")
    assert "Would bring 2 earlier changes" in world.run("adopt", old, "--dry-run")
    assert "Brought 2 earlier changes into the history\nBrought 2 handoffs" in world.run("adopt", old)
    assert "Brought" not in world.run("adopt", old)
    assert [summary for summary in summaries(world) if not summary.startswith("adopt")] == [
        "removed tax.md",
        "edited cart.md",
    ]
    assert handoffs(world) == [("Refunds", "open"), ("Release", "done")]
    world.run("restore", "tax")
    assert "Round half up." in (world.memory / "tax.md").read_text()


def test_a_past_follows_the_memory_that_had_to_take_another_name(world, old):
    ours = write(world.memory / "cart.md", "Another memory.")
    world.run("adopt", old)
    world.run("restore", "cart-2", "--change", 1)
    assert "a day" in (world.memory / "cart-2.md").read_text() and ours.read_text() == "Another memory."


def test_a_folder_that_was_moved_by_hand_gets_its_history_by_the_old_path(world, old):
    old.parent.rename(world.memory.parent)
    world.run("adopt", world.old_project)
    world.run("restore", "cart", "--change", 1)
    assert "a day" in (world.memory / "cart.md").read_text()


def test_a_bare_undo_stops_at_the_adopted_changes(world, old):
    world.run("adopt", old)
    world.run("undo")
    assert "nothing to undo" in world.run("undo", status=1)


def test_a_project_that_is_still_there_keeps_its_handoffs(world, old):
    world.old_project.mkdir()
    assert "handoff" not in world.run("adopt", old).rpartition("Brought")[2]
    assert handoffs(world) == [("Refunds", "open")]
