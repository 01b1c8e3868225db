import json

import pytest

from support.world import write


def save(world, session, *names, **options):
    """Which of the writes pass."""
    return [world.guard("Write", session, file_path=world.memory / f"{name}.md", **options) is None for name in names]


def lock(world):
    return json.loads(world.run("lock", "status", "--json"))


def test_the_fourth_distinct_file_takes_a_lease_and_small_saves_pass(world):
    assert all(save(world, "a", *"1231")) and not lock(world)["locked"]
    assert all(save(world, "a", "4"))
    assert (lock(world)["kind"], lock(world)["lifetime"], lock(world)["holder"]["session"]) == ("lease", 300, "a")
    assert save(world, "b", *"wxyzzw") == [True, True, True, False, False, True]
    assert all(save(world, "b", *"zvu", prompt_id="next turn"))
    renewed = lock(world)["renewed"]
    assert all(save(world, "a", "5")) and lock(world)["renewed"] > renewed
    world.hook("checkpoint", "Stop", "b")
    assert lock(world)["locked"]
    world.hook("checkpoint", "Stop", "a")
    assert not lock(world)["locked"] and all(save(world, "b", *"wxyz"))


def test_a_lease_stops_a_shell_command_and_says_what_passes(world):
    assert all(save(world, "a", *"1234"))
    reason = world.guard("Bash", command=f"rm '{world.index}'")["hookSpecificOutput"]["permissionDecisionReason"]
    assert "plain read" in reason and "with Write or Edit, still passes" in reason


@pytest.mark.parametrize(("names", "is_large"), [("abc", False), ("abcd", True)])
def test_a_large_shell_write_takes_the_lease(world, names, is_large):
    command = f"./tidy.sh '{world.memory}'"
    assert world.guard("Bash", command=command) is None
    for name in names:
        world.remember(name, listed=False)
    world.after_tool("outdated", "Bash", command=command, session="other")
    assert lock(world)["locked"] == is_large


def test_a_repository_with_a_memory_md_is_not_a_memory_folder(world):
    write(world.project / "memory/MEMORY.md", "")
    for name in "12345":
        assert world.guard("Write", file_path=world.project / f"memory/{name}.md") is None
    assert [path.name for path in (world.project / "memory").iterdir()] == ["MEMORY.md"]


@pytest.mark.parametrize(
    ("event", "reason", "session", "kept"),
    [
        ("Stop", "", "a", True),
        ("SessionEnd", "clear", "a", True),
        ("SessionEnd", "resume", "a", True),
        ("SessionEnd", "other", "b", True),
        ("SessionEnd", "other", "a", False),
        ("SessionEnd", "prompt_input_exit", "a", False),
    ],
)
def test_an_explicit_lock_ends_with_its_session(world, event, reason, session, kept):
    world.run("lock", "acquire", session="a")
    assert all(save(world, "a", *"1234")) and lock(world)["kind"] == "explicit"
    world.hook("checkpoint", event, session, reason=reason)
    assert lock(world)["locked"] == kept
