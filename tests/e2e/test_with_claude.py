"""How `schedule add --with-claude` judges a run of the real client. The model is a script."""

import json
import subprocess

import pytest

from support import client
from support.client import bash
from support.planted import plant
from support.world import write

ACQUIRE = bash("memkeeper lock acquire --reason 'memory maintenance'")
RELEASE = bash("memkeeper lock release")


@pytest.fixture
def scheduled_run(world, claude, built):
    plant(world)
    claude()  # a session records which project the folder belongs to
    programs = world.root / "bin"
    write(programs / "systemctl", "#!/bin/sh\n").chmod(0o755)
    (programs / "claude").symlink_to(client.find_binary())
    environment = {**client.environment(world), "PATH": f"{programs}:/usr/bin:/bin"}
    subprocess.run([built, "schedule", "add", "--with-claude"], env=environment, check=True, capture_output=True)

    def run(turns):
        script = world.config / "memkeeper/bin/memkeeper-scheduled"
        _, requests = client.run_isolated(["/bin/sh", script], turns, "/", client.environment(world))
        assert requests, "the client was not started"
        run.tools = {offered["name"] for offered in requests[0]["tools"]}
        return json.loads(world.run("schedule", "status", "--json"))["last_run"]["failures"]

    return run


def add_settings(world, settings):
    write(world.settings, json.dumps({**json.loads(world.settings.read_text()), **settings}))


@pytest.mark.parametrize("settings", [{}, {"verbose": True}, {"viewMode": "verbose"}], ids=str)
def test_a_good_run_is_good_whatever_the_settings(world, scheduled_run, settings):
    add_settings(world, settings)
    lint_finds_problems = bash("memkeeper lint")
    assert scheduled_run([ACQUIRE, lint_finds_problems, RELEASE, "All done."]) == []
    assert "All done." in (world.config / "memkeeper/scheduled-run.log").read_text()


def test_a_first_step_that_is_refused_fails_the_run(world, scheduled_run):
    add_settings(world, {"permissions": {"deny": ["Bash(memkeeper lock *)"]}})
    (failure,) = scheduled_run([ACQUIRE, "I could not take the lock."])
    assert "first step failed: Permission" in failure


def test_a_command_that_cannot_start_fails_the_run(world, scheduled_run):
    write(world.root / "bin/memkeeper", "#!/bin/sh\necho its Python is gone; exit 2\n").chmod(0o755)
    (failure,) = scheduled_run([ACQUIRE, "Sorry."])
    assert "first step failed" in failure and "its Python is gone" in failure


def test_a_first_step_that_works_at_the_second_try_is_good(scheduled_run):
    assert scheduled_run([bash("memkeeper lock acquire --no-such-flag"), ACQUIRE, RELEASE]) == []


def test_a_model_that_only_talks_fails_the_run(scheduled_run):
    (failure,) = scheduled_run(["What would you like me to do?"])
    assert "never took the skill's first step. What would you like" in failure


def test_powershell_is_offered_where_the_client_has_it(world, scheduled_run):
    write(world.root / "bin/pwsh", "#!/bin/sh\n").chmod(0o755)
    add_settings(world, {"env": {"CLAUDE_CODE_USE_POWERSHELL_TOOL": "1"}})
    scheduled_run([])
    assert "PowerShell" in scheduled_run.tools
