"""Repairs, the history and the lease, with the real client."""

import json
import re

from support.client import bash, tool
from support.planted import plant
from support.world import contents


def saves(world, *names):
    return [tool("Write", file_path=world.memory / f"{name}.md", content=name) for name in names]


def test_the_repaired_index_loads_whole_and_three_undos_restore_every_byte(world, claude):
    plant(world)
    original = contents(world.memory, times=True)
    assert "Only part of it was loaded" in claude().seen()
    world.run("fix")
    world.run("retire", "checkout-migration", "merge-freeze", "--reason", "finished")
    world.run("index", "--fit")
    assert not [rule for rule, _ in world.problems() if rule.startswith("index")]
    seen = claude().seen()
    assert all(line in seen for line in world.index.read_text().split("\n"))
    assert "Only part of it was loaded" not in seen
    for _ in range(3):
        world.run("undo")
    assert contents(world.memory, times=True) == original


def test_the_second_rework_is_stopped_and_a_small_save_passes(world, claude):
    world.remember("deploys")
    others = []

    def meanwhile(_):
        others.extend([claude(saves(world, "b1", "b2", "b3", "b4")), claude(saves(world, "c1", "c2"))])
        return saves(world, "a5")[0]

    first = claude([*saves(world, "a1", "a2", "a3", "a4"), meanwhile])
    assert first.errors == [] and others[1].errors == []
    assert [failed for failed, _ in others[0].results] == [False, False, False, True]
    assert first.id in others[0].errors[0] and "reworking" in others[0].errors[0]
    assert len(list(world.memory.glob("[abc]?.md"))) == 10 and "Not locked." in world.run("lock", "status")


def test_files_deleted_between_sessions_are_reported_and_restored(world, claude):
    plant(world, clean=True)
    claude(saves(world, "new"))
    assert json.loads(world.run("log", "--json"))[0]["author"].startswith("seen after session")
    original = contents(world.memory, times=True)
    doomed = sorted(world.memory.glob("*-?.md"))
    for path in doomed:
        path.unlink()

    def run_what_it_was_told(request):
        return bash(re.search(r"To bring them back: (.*?)\\n", json.dumps(request["messages"]))[1])

    session = claude([run_what_it_was_told], args=["--allowedTools", "Bash"])
    assert f"{len(doomed)} memories vanished" in session.seen() and session.errors == []
    assert contents(world.memory, times=True) == original
    assert "vanished" not in claude().hook_output


def test_ending_the_session_releases_its_lock(world, claude):
    assert "Locked by you" in claude([bash("memkeeper lock acquire")], args=["--allowedTools", "Bash"]).results[0][1]
    assert not (world.memory / ".lock").exists()
