"""Several sessions and worktrees, each with a handoff of its own."""

import json
import os
from unittest import mock

import pytest

from memkeeper.claude.events import Event
from memkeeper.core import state
from memkeeper.moments.before_call import before_call

from support.planted import TOKEN
from support.world import contents, write


class Client:
    """One running Claude Code. /clear changes its session and not its process."""

    def __init__(self, world, pid, root=None):
        self.world = world
        self.root = root or world.project
        self.env = {"CLAUDE_PID": str(pid)}
        self.session = f"session-of-{pid}"

    def hook(self, name, event, **fields):
        return self.world.hook(name, event, self.session, self.env, cwd=str(self.root), **fields)

    def run(self, *arguments, **options):
        return self.world.run("handoff", *arguments, session=self.session, env=self.env, cwd=self.root, **options)

    def stop(self):
        assert self.hook("checkpoint", "Stop") is None

    def save(self, text):
        write(self.root / "HANDOFF.md", text)
        self.stop()

    def clear(self):
        """What the next session is told."""
        self.hook("checkpoint", "SessionEnd", reason="clear")
        self.session += "+"
        self.reply = self.hook("handoff", "SessionStart", source="clear") or {}
        self.hook("checkpoint", "SessionStart", source="clear")
        return self.reply.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.fixture
def one(world):
    world.commit({"src/a.py": ""})
    return Client(world, os.getpid())


@pytest.fixture
def two(world):
    return Client(world, os.getppid())


def listed(world, *keys):
    rows = json.loads(world.run("handoff", "list", "--json"))
    return [tuple(row[key] for key in keys) for row in rows]


def test_each_gets_its_own_after_clear_and_hears_of_the_other(world, one, two):
    one.save("Finish refunds.")
    two.save("Finish search.")
    for client, own, other in [(one, "refunds", "search"), (two, "search", "refunds"), (one, "refunds", "search")]:
        told = client.clear()
        assert own in told and other not in told and "1 other handoff" in told
        assert own in client.reply["systemMessage"] and "\n" not in client.reply["systemMessage"]
    assert "Finish search." in world.told("handoff")
    assert "Finish refunds." in one.run("show")


def test_turns_that_overlap(world, one, two):
    one.run("new")
    write(world.project / "HANDOFF.md", "Finish refunds.")
    two.run("new")
    write(world.project / "HANDOFF.md", "Finish search.")
    one.stop()
    two.stop()
    assert "Finish refunds." in one.clear() and "Finish search." in two.clear()


@pytest.mark.parametrize("tool", ["Write", "Bash"])
def test_overlapping_writes_without_the_command(world, one, two, tool):
    path = world.project / "HANDOFF.md"
    call = {"tool_name": tool, "tool_input": {"file_path": str(path), "command": "echo x > HANDOFF.md"}}
    for client, text in [(one, "Finish refunds."), (two, "Finish search.")]:
        payload = json.dumps({"session_id": client.session, "cwd": str(world.project), **call})
        with mock.patch.dict(os.environ, client.env):
            before_call(Event(payload.encode()))
        write(path, text)
    one.stop()
    assert "Finish refunds." in one.clear() and "Finish search." in two.clear()


def test_the_persons_edit_stays_with_the_handoff_it_was_made_in(world, one, two):
    one.save("Finish refunds.")
    two.save("Finish search.\n")
    one.save("Finish search.\nMind the index.\n")
    assert "Finish refunds." in one.clear() and "Mind the index." in two.clear()


def test_handoffs_on_one_pattern_are_not_taken_for_edits(world, one, two):
    pattern = "".join(f"Rule {number}\n" for number in range(20))
    one.save(pattern + "Finish refunds.")
    two.save(pattern + "Finish search.")
    assert "Finish refunds." in one.clear()
    two.run("new")
    two.save(pattern + "Finish billing.")
    assert "Finish search." in world.run("handoff", "show", 2)


def test_a_resumed_session_keeps_its_own(world, one, two):
    one.save("Finish refunds.")
    two.save("Finish search.")
    one.env = {"CLAUDE_PID": "1"}
    one.hook("checkpoint", "SessionStart", source="resume")
    assert "Finish refunds." in one.clear()


def test_done_puts_away_the_callers_own(world, one, two):
    one.save("Finish refunds.")
    two.save("Finish search.")
    one.run("done")
    assert listed(world, "title", "status") == [("Finish search.", "open"), ("Finish refunds.", "done")]
    assert "other handoff" not in two.clear()


def test_done_leaves_the_other_sessions(world, one, two):
    one.save("Finish refunds.")
    two.save("Finish search.")
    two.run("done")
    assert two.clear() == "" and "Finish refunds." in one.clear()
    world.run("handoff", "done", 1)
    assert one.clear() == ""
    assert "done already" in world.run("handoff", "done", 1, status=1)


def test_a_deleted_file_is_not_handed_over_and_is_still_kept(world, one):
    one.save("Finish refunds.")
    (world.project / "HANDOFF.md").unlink()
    assert one.clear() == ""
    assert "Finish refunds." in world.run("handoff", "show", 1)


def test_a_second_handoff_replaces_the_first_and_a_return_makes_no_twin(world, one):
    for text in ("Finish refunds.", "Finish search.", "Finish refunds."):
        one.save(text)
    assert listed(world, "number", "status") == [(1, "open"), (2, "replaced")]
    assert "other handoff" not in one.clear()


def test_a_handoff_outlives_its_worktree_and_can_be_taken_up(world, one):
    world.git("worktree", "add", "../refunds")
    there = Client(world, os.getppid(), world.project.parent / "refunds")
    there.run("new")
    write(there.root / "HANDOFF.md", "# Refunds\n\n## Next\n\nRetry the webhook.\n", age_days=2)
    there.stop()
    world.git("worktree", "remove", "../refunds")
    assert "refunds (removed)  refunds  Refunds" in world.run("handoff", "list")
    assert "Retry the webhook." in world.run("handoff", "show", 1)
    one.save("Finish search.")
    before = contents(world.root)
    assert "+Retry the webhook." in one.run("take", 1, "--dry-run") and contents(world.root) == before
    one.run("take", 1)
    assert "written 2 days ago" in world.told("handoff") and "Retry the webhook." in one.clear()
    assert listed(world, "title", "status") == [
        ("Finish search.", "replaced"),
        ("Refunds", "open"),
        ("Refunds", "taken up"),
    ]
    assert world.git("status", "--porcelain") == ""


def test_a_worktree_that_is_removed_before_the_turn_ends(world, one):
    world.git("worktree", "add", "../refunds")
    write(world.project.parent / "refunds/HANDOFF.md", "Retry the webhook.")
    call = {"tool_name": "Bash", "tool_input": {"command": "git worktree remove --force ../refunds"}}
    before_call(Event(json.dumps({"cwd": str(world.project), **call}).encode()))
    world.git("worktree", "remove", "--force", "../refunds")
    assert listed(world, "title", "checkout_removed") == [("Retry the webhook.", True)]


def test_the_list_has_worktrees_that_no_session_ran_in(world, one):
    world.git("worktree", "add", "../refunds")
    write(world.project.parent / "refunds/.claude/HANDOFF.md", f"Rotate {TOKEN}")
    assert listed(world, "title", "branch") == [("Rotate [redacted]", "refunds")]
    assert "in use in" in world.run("handoff", "done", 1, status=1)


def test_copies_kept_without_an_index_are_listed(world, one):
    world.git("worktree", "add", "../refunds")
    for root in (world.project, world.project.parent / "refunds"):
        state.write_atomically(state.folder_state(root, "handoffs", f"2026-01-01-{root.name}.md"), root.name.encode())
    for _ in range(2):
        assert sorted(listed(world, "title", "status")) == [("refunds", "done"), ("shop", "done")]


@pytest.mark.parametrize("command", ["show", "take", "done"])
def test_an_unknown_number(world, command):
    assert "There is no handoff 7." in world.run("handoff", command, 7, status=2)


def test_a_link_out_of_the_project_is_not_copied(world, one):
    (world.project / "HANDOFF.md").symlink_to(write(world.root / "outside", "private"))
    one.stop()
    assert listed(world) == []


def test_a_fault_in_the_copies_stops_neither_the_history_nor_the_handoff(world, one):
    one.save("Finish refunds.")
    state.write_atomically(state.folder_state(world.project, "handoffs", "index.json"), b"{")
    world.remember("deploys")
    one.save("Finish search.")
    assert "index.json is damaged" in (world.config / "memkeeper/last-hook-error.log").read_text()
    (world.memory / "deploys.md").unlink()
    world.run("restore", "deploys")
    assert "Finish search." in one.clear()


def test_a_fault_in_the_history_does_not_stop_the_copies(world, one):
    state.write_atomically(state.folder_state(world.memory, "history", "changes"), b"A file where a folder belongs.")
    world.hook("checkpoint")
    world.remember("deploys")
    one.save("Finish refunds.")
    assert (world.config / "memkeeper/last-hook-error.log").exists()
    (world.project / "HANDOFF.md").unlink()
    assert "Finish refunds." in world.run("handoff", "show", 1)


@pytest.mark.parametrize("command", ["git clean -fdx", "git stash -u"])
def test_a_handoff_that_git_sweeps_away_before_the_turn_ends(world, one, command):
    write(world.project / "HANDOFF.md", "Retry the webhook.")
    assert world.guard("Bash", one.session, one.env, command=command) is None
    world.git(*command.split()[1:])
    one.stop()
    assert "Retry the webhook." in world.run("handoff", "list", "--all")
