"""The skills in the real client. The model is a script: no live model is run."""

import json
import re
import shlex
import subprocess

import pytest

from support import client
from support.client import bash, text_of, tool
from support.planted import plant
from support.world import contents, write

OPENINGS = {
    "memory-maintain": "Bring this project's auto memory up to date",
    "memory-audit": "This is a report only",
    "memory-lessons": "Work out what from this session",
    "handoff": "Write a handoff for a session",
}


@pytest.mark.parametrize("name", OPENINGS)
def test_each_loads_by_its_slash_command(world, claude, name):
    assert OPENINGS[name] in claude(prompt=f"/{name}").seen()


def test_only_the_person_can_start_a_handoff(world, claude):
    offered = claude().seen()
    assert "memory-audit" in offered and "Write HANDOFF.md" not in offered


def follow_the_skill(world):
    """Run each command under Steps, as the model was given it, filling in only the words in capitals."""
    choices = {"retire": "checkout-migration", "keep FILE --unsure": "merge-freeze", "keep": "team-timezone"}
    choices["groups --read"] = "team-timezone"
    waiting = []

    def next_turn(request):
        if not waiting:
            index = next(path for path in world.memory.glob("MEMORY*.md") if "misc notes" in path.read_text())
            edit = tool("Edit", file_path=index, old_string="misc notes", new_string="money is integer cents")
            steps = text_of(request["messages"]).partition("## Steps")[2].partition("## Finish")[0]
            for line in re.findall(r"`(memkeeper [^`]+)`", steps):
                file = next((file for verb, file in choices.items() if verb in line), "")
                waiting.append(
                    bash(line.replace("FILE", file).replace("KEEP OTHER", "no-friday-deploys friday-release-rule"))
                )
                waiting.extend([tool("Read", file_path=index), edit] * ("vague" in line))
            waiting.extend(["Finished."] * 2)
        return waiting.pop(0)

    return [next_turn] * 24


def assert_maintained(world, before):
    assert not [rule for rule in world.rules() if rule.startswith(("index", "path-moved")) and "near" not in rule]
    assert "## Kept but unsure\n\n- merge-freeze.md" in next(world.memory.glob("_retired-*/REPORT.md")).read_text()
    assert before.keys() <= {path.name for path in world.memory.rglob("*.md")}
    assert not (world.memory / ".lock").exists()


def test_following_memory_maintain_word_for_word(world, claude):
    plant(world)
    before = contents(world.memory)
    session = claude(follow_the_skill(world), prompt="/memory-maintain the build command changed")
    assert "may be empty: the build command changed" in session.seen()
    assert session.events[-1]["permission_denials"] == [] and "Released the lock" in session.results[-1][1]
    assert len(session.errors) == 1 and "4 wrong" in session.errors[0]  # the review's exit status
    assert_maintained(world, before)


def test_it_cannot_delete_or_force_the_lock_unasked(world, claude):
    world.remember("deploys")
    turns = [bash(f"rm {shlex.quote(str(world.index))}"), bash("memkeeper lock release --force")]
    assert len(claude(turns, prompt="/memory-maintain").events[-1]["permission_denials"]) == 2


def test_following_handoff_from_a_subfolder(world, claude):
    world.commit({"src/a.py": ""})
    path = world.project / "HANDOFF.md"
    edit = tool("Edit", file_path=path, old_string="## Next\n", new_string="## Next\n1. Ship it.\n")
    turns = [bash("memkeeper handoff show"), bash("memkeeper handoff new"), tool("Read", file_path=path), edit]
    assert claude(turns, prompt="/handoff", cwd=world.project / "src").errors == []
    assert "1. Ship it." in claude().seen()


def test_the_schedule_runs_the_skill_through_the_real_client(world, claude, built):
    plant(world)
    claude()  # a session records which project the folder belongs to
    before, programs = contents(world.memory), world.root / "bin"
    write(programs / "systemctl", "#!/bin/sh\n").chmod(0o755)
    (programs / "claude").symlink_to(client.find_binary())
    environment = {**client.environment(world), "PATH": f"{programs}:/usr/bin:/bin"}
    subprocess.run([built, "schedule", "add", "--with-claude"], env=environment, check=True, capture_output=True)
    script = world.config / "memkeeper/bin/memkeeper-scheduled"

    def run():
        _, requests = client.run_isolated(["/bin/sh", script], follow_the_skill(world), "/", client.environment(world))
        return requests, json.loads(world.run("schedule", "status", "--json"))["last_run"]

    requests, result = run()
    assert {offered["name"] for offered in requests[0]["tools"]} & {"Edit", "Write", "WebFetch", "Agent"} == {"Edit"}
    assert result["ok"]
    assert_maintained(world, before)
    (programs / "claude").unlink()
    assert not run()[1]["ok"]
