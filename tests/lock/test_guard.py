import json
import os
import subprocess
import sys

import pytest

from memkeeper.claude.events import Event
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core import state

from support.world import CHECKOUT, short_of_time, write

PAYLOADS = json.loads((CHECKOUT / "tests/data/payloads.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def locked(world):
    world.run("lock", "acquire", "--reason", "月次 prune\x1b[2J", session="holder")


@pytest.mark.parametrize("tool", ["Write", "Edit", "MultiEdit", "NotebookEdit"])
def test_every_writing_tool_is_denied(world, tool):
    key = "notebook_path" if tool == "NotebookEdit" else "file_path"
    reply = world.guard(tool, env={"LC_ALL": "C"}, **{key: world.memory / "sub/記憶.md"})
    decision = reply["hookSpecificOutput"]
    assert decision["permissionDecision"] == "deny"
    for part in ("session holder", "月次 prune[2J", "in 2 hours", "ask the person"):
        assert part in decision["permissionDecisionReason"]
    assert "--force" not in decision["permissionDecisionReason"]


def test_the_release_command_that_the_person_is_shown_runs_from_anywhere(world):
    command = world.guard("Write", file_path=world.index)["systemMessage"].partition("To release it: ")[2]
    subprocess.run(command, shell=True, cwd=world.root, check=True)
    assert world.guard("Write", file_path=world.index) is None


def test_the_holder_passes_and_renews(world):
    before = json.loads(world.run("lock", "status", "--json"))["renewed"]
    assert world.guard("Write", session="holder", file_path=world.index) is None
    assert json.loads(world.run("lock", "status", "--json"))["renewed"] > before


def test_links_in_and_out(world):
    os.symlink(world.memory, world.project / "notes")
    os.symlink(world.index, world.project / "index.md")
    os.symlink(write(world.root / "outside.md", ""), world.memory / "linked.md")
    for path in (world.project / "notes/new.md", world.project / "index.md", world.memory / "linked.md"):
        assert world.guard("Write", file_path=path), path


def test_the_folder_that_a_path_lies_in(world):
    os.symlink(world.memory, world.project / "notes")
    folders = SessionFolders(Event(json.dumps({"cwd": str(world.project)}).encode()))
    assert folders.memory_holding(str(world.project / "notes/sub/new.md")) == str(world.memory)
    assert folders.memory_holding(str(world.project / "MEMORY.md")) is None


def test_a_folder_chosen_by_another_project(world):
    (world.root / "vault").mkdir()
    world.run("lock", "acquire", "--memory", world.root / "vault")
    assert world.guard("Write", file_path=world.root / "vault/a.md")


@pytest.mark.parametrize(
    "command",
    [
        "rm -r '../../our vault'",
        'echo x > "$HOME/our vault/a.txt"',
        "rm ~/our\\ vault/a.md",
        "cd notes && rm *",
        "rm notes/*",
        "sed -i 1d index",
        'rm "$VAULT"/*',
    ],
)
def test_a_shell_write_to_another_projects_folder_while_ours_is_free(world, command):
    world.run("lock", "release", "--force")
    vault = write(world.home / "our vault/a.md", "").parent
    os.symlink(vault, world.project / "notes")
    os.symlink(vault / "a.md", world.project / "index")
    world.run("lock", "acquire", "--memory", vault)
    assert world.guard("Bash", command=command, env={"VAULT": str(vault)})


def test_what_passes(world):
    write(world.project / ".lock/owner.json", '{"pid": 1}')
    for path in (f"{world.memory}-old/a.md", world.project / "MEMORY.md", world.memory / "../x.md"):
        assert world.guard("Write", file_path=path) is None
    assert world.guard("Read", file_path=world.index) is None
    assert world.guard("Bash", command=f"cat '{world.index}' | wc -l") is None


def test_shell_commands(world):
    assert world.guard("Bash", command=f"echo x >> '{world.index}'")
    for command in ("rm -rf {}", "rm -rf {}/*/memory", "rm -r {}/*/*"):
        assert world.guard("Bash", command=command.format("~/.claude/projects")), command
    assert world.guard("PowerShell", command=f"Add-Content -Path '{world.index}' -Value x")


@pytest.mark.parametrize("name", ["Write", "Write_in_subagent", "Edit", "NotebookEdit"])
def test_captured_payloads(world, name):
    payload = PAYLOADS[f"PreToolUse_{name}"]
    key = "notebook_path" if "notebook_path" in payload["tool_input"] else "file_path"
    assert world.hook("guard", **{**payload, "tool_input": {**payload["tool_input"], key: str(world.index)}})


@pytest.mark.parametrize("hook", sorted(path.stem for path in (CHECKOUT / "hooks").glob("[a-z]*.py")))
@pytest.mark.parametrize("payload", [b"", b"{", b"[]", b"null", b"\xff\xfe", b'{"tool_name":"Write","tool_input":3}'])
def test_malformed_input_goes_through(world, hook, payload):
    command = [sys.executable, "-I", "-m", f"memkeeper.hooks.{hook}"]
    done = subprocess.run(command, input=payload, capture_output=True, cwd=world.project)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_out_of_time_it_lets_the_call_through_and_says_so(world):
    with state.mutex(world.memory, "lock"):  # as when another memkeeper hangs
        reply = world.guard("Write", session="holder", env=short_of_time("hook"), file_path=world.index)
    assert list(reply) == ["systemMessage"] and "took more than 4 seconds" in reply["systemMessage"]


def test_a_crash_goes_through_and_doctor_knows(world):
    assert world.hook("guard", "PreToolUse", tool_name="Write", tool_input={"file_path": "/a\0b"}) is None
    assert "A hook hit an error" in world.run("doctor", status=1)
