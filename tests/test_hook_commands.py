"""Each hook as the client starts it, and the warm process that stands in for that in the other tests."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from memkeeper.install.wiring import HOOKS

from support.planted import TOKEN
from support.warm import run_warm
from support.world import code, write


def test_every_hook_does_its_work_from_a_cold_start(world):
    """A cold start imports in the order that users meet, and only what the hook asks for."""
    world.starts_hooks_cold = True
    memory = world.story({"src/audit.ts": code("audit")}, "Every route logs through `src/audit.ts`.")
    write(world.project / "HANDOFF.md", "Ship it.")
    assert world.hook("checkpoint") is None
    world.move("src/audit.ts", "src/trail.ts")
    routes = world.remember("routes", "New routes import `src/audit.ts`.")
    told = {
        "outdated": world.after_tool("outdated", "Bash", command="git commit -m Rename", session="a"),
        "save": world.after_tool("save", "Write", file_path=routes, session="b"),
        "read": world.after_tool("read", "Read", file_path=memory, session="c"),
    }
    assert [name for name, text in told.items() if "src/trail.ts" not in text] == []
    assert "2 stale statements" in world.told("lint", session="d")
    assert world.told("handoff").endswith("Ship it.")
    refusal = world.guard("Write", file_path=world.memory / "ci.md", content=TOKEN)
    assert refusal["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert world.hook("checkpoint", "Stop") is None
    assert "routes.md" in world.run("log")
    write(world.memory / "drain.md", "---\ntriggers: [prompt: deploy, run: kubectl]\n---\nDrain the queue first.\n")
    assert "Drain the queue" in world.told("prompt", "UserPromptSubmit", prompt="Deploy it")
    assert "Drain the queue" in str(world.guard("Bash", command="kubectl apply"))
    assert not (world.config / "memkeeper/last-hook-error.log").exists()
    assert {*told, "prompt", "lint", "handoff", "guard", "checkpoint"} == {hook.name for hook in HOOKS}


def test_a_warm_start_keeps_nothing_of_the_one_before(world):
    write(world.project / "HANDOFF.md", "Ship it.")
    elsewhere = world.root / "elsewhere"
    assert world.hook("checkpoint", env={"CLAUDE_CONFIG_DIR": str(elsewhere)}) is None
    assert (elsewhere / "memkeeper").exists() and not (world.config / "memkeeper").exists()
    del world.environment["CLAUDE_CONFIG_DIR"]
    assert world.hook("checkpoint") is None
    assert (world.config / "memkeeper").exists()


def test_warm_starts_at_once_get_their_own_replies(world):
    folders = [write(world.root / name / "HANDOFF.md", f"Ship {name}.").parent for name in ("one", "two")] * 2
    with ThreadPoolExecutor(2) as pool:
        told = pool.map(lambda n: world.told("handoff", cwd=str(folders[n]), session=f"s{n}"), range(4))
    assert [text.split()[-1] for text in told] == ["one.", "two.", "one.", "two."]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="with no fork, every start is cold")
def test_a_crash_in_a_warm_start_is_seen(world):
    status, _, errors = run_warm("memkeeper.hooks.absent", b"{}", world.project, world.environment)
    assert status == 1 and b"ModuleNotFoundError" in errors
