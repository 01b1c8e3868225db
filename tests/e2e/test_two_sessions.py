"""Real sessions, running at the same time, and one lock."""

import json
import os
import signal

import pytest

from support.client import bash, text_of, tool

BASH = ["--allowedTools", "Bash"]
ACQUIRE = bash("memkeeper lock acquire --reason 'monthly prune'")


def save(world, name):
    return tool("Write", file_path=world.memory / f"{name}.md", content=name)


def holder(world):
    return json.loads(world.run("lock", "status", "--json"))


@pytest.mark.parametrize("where", ["the root", "a subfolder", "a worktree"])
def test_the_second_session_is_refused_and_can_still_read(world, claude, where):
    world.commit({"src/a.py": ""})
    world.git("worktree", "add", world.root / "tree")
    launch = {"the root": world.project, "a subfolder": world.project / "src", "a worktree": world.root / "tree"}
    world.remember("deploys")
    before, others = world.index.read_bytes(), []

    def meanwhile(_):
        turns = [
            save(world, "second"),
            tool("Read", file_path=world.index),
            tool("Edit", file_path=world.index, old_string="always", new_string="never"),
            bash(f"echo x >> '{world.index}'"),
            bash(f"cat '{world.index}' && grep -r rule '{world.memory}'"),
            bash("memkeeper lock acquire"),
        ]
        others.append(claude(turns, args=BASH, cwd=launch[where]))
        return save(world, "first")

    first = claude([ACQUIRE, meanwhile], args=BASH)
    assert first.errors == []
    assert [failed for failed, _ in others[0].results] == [True, False, True, True, False, True]
    assert all(first.id in error and "monthly prune" in error for error in others[0].errors)
    assert "lock release --force" in others[0].hook_output
    assert (world.memory / "first.md").exists() and not (world.memory / "second.md").exists()
    assert world.index.read_bytes() == before


@pytest.mark.parametrize("command", ["/clear", "/compact"])
def test_the_holder_keeps_the_lock_through(world, claude, command):
    after = []

    def check_and_save(request):
        if "THIRD PROMPT" not in text_of(request["messages"]):
            return "<summary>The lock is ours.</summary>"
        if after:
            return "done"
        after.append((holder(world)["locked"], claude([save(world, "second")]).errors))
        return save(world, "first")

    session = claude([ACQUIRE, "locked", *[check_and_save] * 5], prompt=["go", command, "THIRD PROMPT"], args=BASH)
    assert len({event["session_id"] for event in session.events}) == 2 or "compact_boundary" in str(session.events)
    assert after[0][0] and "locked by" in after[0][1][0]
    assert session.errors == [] and (world.memory / "first.md").exists()


def test_the_holders_subagent_may_write(world, claude):
    agent = tool("Agent", description="save", prompt="save", subagent_type="general-purpose", run_in_background=False)
    session = claude([ACQUIRE, agent, save(world, "by-agent"), "saved"], args=BASH)
    assert session.errors == [] and (world.memory / "by-agent.md").exists()


def test_a_killed_holder_stops_blocking(world, claude):
    def kill_the_client(_):
        os.kill(holder(world)["holder"]["pid"], signal.SIGKILL)
        return "never read"

    claude([ACQUIRE, kill_the_client], args=BASH)
    assert "no longer running" in world.run("lock", "status")
    assert claude([save(world, "next")]).errors == []


def test_the_persons_lock_holds_against_a_session_in_another_project(world, claude):
    world.run("lock", "acquire")
    elsewhere = world.root / "elsewhere"
    elsewhere.mkdir()
    os.symlink(world.memory, elsewhere / "notes")
    turns = [tool("Write", file_path=path, content="x") for path in (elsewhere / "notes/a.md", elsewhere / "b.md")]
    session = claude(turns, cwd=elsewhere, args=["--allowedTools", "Write"])
    assert [failed for failed, _ in session.results] == [True, False]
    assert "at a terminal" in session.errors[0]
