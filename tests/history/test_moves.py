"""A folder's state follows it when a symlink changes where its path leads."""

import os
import shutil

import pytest

from memkeeper.core import state

from support.world import write


def behind_a_link(path, place):
    path.symlink_to(path.rename(place))
    return place


@pytest.fixture
def deleted(world):
    world.remember("kept")
    path = world.remember("tax", "Round half up.")
    world.run("log")
    path.unlink()
    world.run("log")
    state.write_record(state.folder_state(str(world.memory), "anything.json"), {"kept": True})
    return path


def assert_state_followed(world, deleted):
    world.run("restore", "tax")
    assert "Round half up." in deleted.read_text()
    for path in (world.memory, world.memory.resolve()):
        assert state.read_record(state.folder_state(str(path), "anything.json")) == {"kept": True}


@pytest.mark.parametrize("levels_up", [0, 1, 3], ids=["memory", "project folder", "config folder"])
def test_behind_a_new_link(world, deleted, levels_up):
    behind_a_link([world.memory, *world.memory.parents][levels_up], world.root / "synced")
    assert_state_followed(world, deleted)


def test_behind_a_new_link_below_an_old_one(world, deleted):
    behind_a_link(world.config, world.root / "dotfiles")
    world.run("log")
    shutil.rmtree(world.config / "memkeeper/links")
    behind_a_link(world.memory, world.root / "synced")
    assert_state_followed(world, deleted)


@pytest.mark.parametrize("then", ["moved on", "moved back"])
def test_after_a_second_move(world, deleted, then):
    synced = behind_a_link(world.memory, world.root / "synced")
    world.run("log")
    world.memory.unlink()
    if then == "moved on":
        world.memory.symlink_to(synced.rename(world.root / "cloud"))
    else:
        synced.rename(world.memory)
    assert_state_followed(world, deleted)


def test_when_the_guard_met_the_new_place_first(world, deleted):
    synced = behind_a_link(world.memory, world.root / "synced")
    world.guard("Write", file_path=synced / "new.md")
    assert os.path.isdir(state.folder_state(str(synced)))
    assert_state_followed(world, deleted)


def test_a_link_pointed_at_another_folder_leaves_the_history_with_the_first(world, deleted):
    synced = behind_a_link(world.memory, world.root / "synced")
    world.run("log")
    world.memory.unlink()
    world.memory.symlink_to(write(world.root / "other/MEMORY.md", "").parent)
    assert "No changes" in world.run("log")
    assert "removed tax.md" in world.run("log", "--memory", synced)


def test_a_change_to_our_own_files_is_undone_at_their_new_place(world):
    world.remember("kept", age_days=90)
    world.run("keep", "kept")
    behind_a_link(world.memory, world.root / "synced")
    assert os.path.exists(state.folder_state(str(world.memory), "kept.json"))
    world.run("undo")
    assert not os.path.exists(state.folder_state(str(world.memory), "kept.json"))
