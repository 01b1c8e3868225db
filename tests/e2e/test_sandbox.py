"""With the client's sandbox on, which on Linux is bubblewrap."""

import json
import subprocess

import pytest
from e2e.test_skills import assert_maintained, follow_the_skill

from support import client
from support.client import bash
from support.planted import plant
from support.world import contents, write

SETTING = '"sandbox": {"excludedCommands": ["memkeeper *"]}'


@pytest.fixture
def install(world, require, built):
    require(client.why_no_sandbox())
    write(world.settings, '{"sandbox": {"enabled": true}}')

    def run(*arguments):
        command = [built, "install", *arguments]
        return subprocess.check_output(command, cwd=world.project, env=client.environment(world), text=True)

    return run


def in_claudes_shell(world, *commands):
    session = client.run_session(world, map(bash, commands), args=["--allowedTools", "Bash(memkeeper *)"])
    return dict(zip(commands, session.results, strict=True))


def test_each_writing_command_gives_the_cause_and_the_setting(world, install):
    plant(world)
    install()
    before = contents(world.memory)
    commands = [
        "memkeeper lock acquire",
        "memkeeper fix",
        "memkeeper index --fit",
        "memkeeper retire checkout-migration --reason done",
        "memkeeper merge no-friday-deploys friday-release-rule",
        "memkeeper keep team-timezone",
        "memkeeper report 'Nothing done'",
        "memkeeper maintain",
        "memkeeper install",
    ]
    results = in_claudes_shell(world, *commands)
    assert {command: text for command, (failed, text) in results.items() if not (failed and SETTING in text)} == {}
    assert contents(world.memory) == before


def test_reading_commands_work_and_doctor_finds_no_fault(world, install):
    world.remember("deploys")
    install()
    commands = ["memkeeper doctor", "memkeeper lint", "memkeeper status", "memkeeper lock status"]
    results = in_claudes_shell(world, *commands, "memkeeper fix --dry-run")
    assert {command: text for command, (failed, text) in results.items() if failed} == {}
    assert "this ran inside it" in results["memkeeper doctor"][1]


def test_after_the_setting_memory_maintain_completes(world, install):
    plant(world)
    before = contents(world.memory)
    assert "--outside-sandbox" in install()
    assert json.loads(world.settings.read_text())["sandbox"] == {"enabled": True}
    first_step = bash("memkeeper lock acquire --reason 'memory maintenance'")
    assert SETTING in client.run_session(world, [first_step], prompt="/memory-maintain").errors[0]

    assert "--outside-sandbox" not in install("--outside-sandbox")
    session = client.run_session(world, follow_the_skill(world), prompt="/memory-maintain")
    assert session.events[-1]["permission_denials"] == []
    assert "Released the lock" in session.results[-1][1]
    assert_maintained(world, before)

    [(failed, text)] = in_claudes_shell(world, "cd . && memkeeper lock acquire").values()
    assert failed and "no pipe and no `cd`" in text and SETTING not in text
