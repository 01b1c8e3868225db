"""What we take the client to ignore, set against the client itself."""

import json
import shutil

import pytest

from memkeeper.claude import settings
from memkeeper.claude.folders import memory_dir

from support import client
from support.world import write

WITNESS = {"SessionStart": [{"hooks": [{"type": "command", "command": "echo The hook ran."}]}]}
HANDLER = {"type": "command", "command": "true"}


def nested(key, value):
    outer, _, name = key.rpartition(".")
    return {outer: {name: value}} if outer else {name: value}


MISTAKES = [
    *(nested(key, 1) for key in settings._KEY_TYPES),
    *({"cleanupPeriodDays": days} for days in ("30", 0, 1.5, True, None)),
    {"hooks": {"PreToolUse": {"hooks": [HANDLER]}}},
    {"hooks": {"PreToolUse": [HANDLER]}},
    {"hooks": {"PreToolUse": [{"matcher": ["Bash"], "hooks": [HANDLER]}]}},
    {"hooks": {"PreToolUse": [{"hooks": [{"command": "true"}]}]}},
    {"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}},
    {"hooks": {"PermissionRequest": [{"hooks": [{**HANDLER, "timeout": "5"}]}]}},
]
TOLERATED = [
    {"hooks": {"$comment": "Ask before you change these."}},
    {"attribution": False, "enableAllProjectMcpServers": None, "hooks": {"PreToolUse": None}},
    {"cleanupPeriodDays": 30.0, "env": {"PORT": 8080}, "unheardOf": 1, "allowManagedHooksOnly": True},
    {"hooks": {"PostToolUse": [{"hooks": [{**HANDLER, "timeout": "5"}]}], "Stop": {"hooks": [HANDLER]}}},
]


@pytest.mark.parametrize("content", MISTAKES + TOLERATED, ids=json.dumps)
def test_we_see_a_mistake_where_the_client_ignores_the_file(world, bare_client, content):
    write(world.settings, json.dumps({**content, "hooks": {**WITNESS, **content.get("hooks", {})}}))
    is_ignored = "The hook ran." not in bare_client().hook_output
    assert is_ignored == bool(settings.mistakes(content)) == (content in MISTAKES)


def test_an_ignored_file_does_not_choose_the_memory_folder(world, bare_client):
    write(world.settings, json.dumps({"autoMemoryDirectory": "~/notes", "cleanupPeriodDays": "30"}))
    assert memory_dir(str(world.project)) == str(bare_client().memory_dir) == str(world.memory)


ON = {"allowManagedHooksOnly": True}
OFF = {"allowManagedHooksOnly": False}


@pytest.mark.parametrize(
    ("files", "shut_out"),
    [
        ({"managed-settings.json": {**ON, "cleanupPeriodDays": "30"}}, True),
        ({"managed-settings.json": OFF, "managed-settings.d/a.json": ON}, True),
        ({"managed-settings.d/10.json": ON, "managed-settings.d/9.json": OFF}, False),
        ({"managed-settings.d/.a.json": ON, "managed-settings.d/a.json.bak": ON}, False),
    ],
)
def test_managed_settings_and_their_drop_ins(world, require, monkeypatch, files, shut_out):
    require(client.why_no_sandbox())
    managed = world.root / "managed"
    for name, content in files.items():
        write(managed / name, json.dumps(content))
    write(world.settings, json.dumps({"hooks": WITNESS}))
    private_etc = ["--dev-bind", "/", "/", "--tmpfs", "/etc", "--bind", managed, settings.managed_dir()]
    command = [shutil.which("bwrap"), *private_etc, client.find_binary(), "-p", "go"]
    _, requests = client.run_isolated(command, [], world.project, client.environment(world))
    assert requests
    assert ("The hook ran." not in json.dumps(requests)) == shut_out
    monkeypatch.setattr(settings, "managed_dir", lambda: str(managed))
    assert settings.only_managed_hooks_run() == shut_out


def test_doctor_tells_whether_the_hooks_really_ran(world, claude):
    claude()
    assert "The hooks ran in 1 of 1 recent session" in world.run("doctor")

    sound = world.settings.read_text()
    unknown_to_us = {"permissions": {"defaultMode": "no such mode"}}
    write(world.settings, json.dumps({**json.loads(sound), **unknown_to_us}))
    claude()
    assert "did not run in the latest session. They ran in 1 of 2" in world.run("doctor", status=1)

    write(world.settings, sound)
    assert "The settings have changed since" in world.run("doctor")
    claude()
    assert "The hooks ran in 2 of 3 recent sessions" in world.run("doctor")


def test_sessions_from_before_the_install_are_not_held_against_it(world, bare_client):
    bare_client()
    world.run("install")
    assert "recent session" not in world.run("doctor")
