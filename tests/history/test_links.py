"""The text of a memory behind a symlink is recorded, and comes back without harm to the file that others share."""

import json
import shutil

import pytest

from support.planted import TOKEN
from support.world import contents, memory_text, write

FIRST = memory_text("tax", "Round half up.")
SECOND = memory_text("tax", "Round to cents.")


def summaries(world, *file):
    return [entry["summary"] for entry in json.loads(world.run("log", *file, "--json"))]


@pytest.fixture
def target(world):
    return write(world.home / "shared/tax.md", FIRST)


@pytest.fixture(params=["tax.md", "shared/tax.md"], ids=["linked file", "linked folder"])
def name(request, world, target):
    link = request.param.partition("/")[0]
    (world.memory / link).symlink_to(target if link == "tax.md" else target.parent)
    world.run("log")
    return request.param


def test_an_edit_is_recorded_restored_and_undone_through_the_link(world, target, name):
    links = contents(world.memory)
    write(target, SECOND)
    assert "-Round half up.\n+Round to cents." in world.run("diff")
    assert "Restored" in world.run("restore", name, "--change", 1)
    assert target.read_text() == FIRST
    assert summaries(world, name) == summaries(world) == [f"restore {name} --change 1", f"edited {name}"]
    world.run("undo")
    assert target.read_text() == SECOND and contents(world.memory) == links and len(summaries(world)) == 3


def test_a_file_that_was_deleted_behind_the_link_comes_back(world, target, name):
    target.unlink()
    world.run("restore", name, "--change", 1)
    assert target.read_text() == FIRST == (world.memory / name).read_text()


def test_undoing_a_new_link_leaves_what_it_leads_to(world, target):
    world.run("log")
    (world.memory / "tax.md").symlink_to(target)
    (world.memory / "shared").symlink_to(target.parent)
    world.run("undo")
    assert contents(world.memory) == {} and target.read_text() == FIRST


def test_undoing_the_removal_of_a_link_puts_back_only_the_link(world, target, name):
    links = contents(world.memory)
    (world.memory / name.partition("/")[0]).unlink()
    write(target, SECOND)
    world.run("undo")
    assert contents(world.memory) == links and target.read_text() == SECOND


@pytest.mark.parametrize("since", ["unchanged", "edited", "deleted"])
def test_a_deleted_link_comes_back_only_if_it_still_leads_to_the_text(world, target, since):
    path = world.memory / "tax.md"
    path.symlink_to(target)
    world.run("log")
    path.unlink()
    if since == "edited":
        write(target, SECOND)
    elif since == "deleted":
        shutil.rmtree(target.parent)
    theirs = contents(world.home / "shared")
    world.run("restore", "tax")
    assert (path.read_text(), path.is_symlink()) == (FIRST, since == "unchanged")
    assert contents(world.home / "shared") == theirs


def test_only_a_memory_is_read_through_a_link(world):
    (world.memory / "key").symlink_to(write(world.home / "id_key", "Not for the history."))
    world.run("log")
    assert b"Not for the history." not in [data for data, _ in contents(world.config / "memkeeper").values()]


def test_purge_reaches_the_text_behind_a_link(world, target, name):
    for text in (f"Use {TOKEN}.", SECOND):
        write(target, text)
        world.run("log")
    world.run("purge", name)
    assert not any(TOKEN.encode() in (data or b"") for data, _ in contents(world.config / "memkeeper").values())


def test_a_subagents_folder_has_a_history_of_its_own(world):
    where = ("--memory", ".claude/agent-memory/reviewer")
    style = write(world.project / where[1] / "style.md", FIRST)
    world.run("log", *where)
    shutil.rmtree(style.parent)
    assert json.loads(world.run("status", "--json", *where))["vanished"] == ["style.md"]
    world.run("restore", "style", *where)
    assert style.read_text() == FIRST and summaries(world) == []
