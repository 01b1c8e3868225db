"""Imports are what a hook costs. They are counted with `-X importtime`, less those of a bare `import json`."""

import json
import subprocess
import sys

import pytest

from support.world import write


def imported(world, code, payload=""):
    command = [sys.executable, "-I", "-X", "importtime", "-c", code]
    done = subprocess.run(command, input=payload, text=True, cwd=world.project, capture_output=True)
    return {line.split()[-1] for line in done.stderr.splitlines()}, done.stdout


def imported_by(world, hook, event, **fields):
    payload = json.dumps({"hook_event_name": event, "session_id": "one", **fields})
    modules, said = imported(world, f"from memkeeper.hooks.{hook} import main; main()", payload)
    return modules - imported(world, "import json")[0], said


@pytest.mark.parametrize(
    ("after", "tool", "tool_input"),
    [("save", "Edit", {"file_path": "src/app.py"}), ("outdated", "Bash", {"command": "npm test > out.log"})],
)
def test_an_ordinary_turn_stays_on_the_fast_paths(world, sound, after, tool, tool_input):
    world.hook("checkpoint")
    world.hook("checkpoint", "Stop")
    write(world.project / ".claude/rules/git.md", "---\ntriggers: [run: git push, {edit: '*.py', adds: pdb}]\n---\n")
    world.guard("Bash", command="ls")  # which reads the triggers
    for hook, event in [("guard", "PreToolUse"), (after, "PostToolUse"), ("checkpoint", "Stop")]:
        modules, _ = imported_by(world, hook, event, tool_name=tool, tool_input=tool_input)
        assert "memkeeper.moments.call" in modules
        libraries = {module for module in modules if not module.startswith("memkeeper")}
        assert libraries <= {"gc"}
        assert "memkeeper.moments.steps" not in modules


def test_a_note_that_the_start_prepared_needs_no_judge(world, session, stale):
    session.start()
    modules, said = imported_by(world, "read", "PostToolUse", tool_name="Read", tool_input={"file_path": str(stale)})
    assert "is now src/trail.ts" in said
    assert modules.isdisjoint({"memkeeper.claims", "memkeeper.memory"})
    assert len([module for module in modules if module.startswith("memkeeper")]) <= 48


def test_judging_again_after_a_commit_loads_only_what_the_memory_needs(world, session, stale):
    session.start()
    world.commit({"README.md": "A shop.\n"})
    sent = {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": str(stale)}}
    # -X importtime does not list a module that is imported by its name.
    listing_at_exit = "import os, sys; os._exit = lambda status: print(*sys.modules)"
    _, said = imported(world, f"{listing_at_exit}; from memkeeper.hooks.read import main; main()", json.dumps(sent))
    modules = set(said.split())
    assert "is now src/trail.ts" in said and "memkeeper.claims.kinds.path" in modules
    assert modules.isdisjoint({"memkeeper.claims.kinds.branch", "memkeeper.memory.plan", "memkeeper.search", "yaml"})
