import json
import shutil

import pytest

from memkeeper.claude import attendance, settings
from memkeeper.install import doctor_hooks, hook_entries
from memkeeper.install.wiring import HOOKS, Hook

from support.world import write


def diagnoses(world, status):
    report = json.loads(world.run("doctor", "--json", status=None))
    return [f"{line['message']} {line['remedy']}" for line in report if line["status"] == status]


def test_with_memory_off_only_hooks_change_and_doctor_says_so(world):
    write(world.settings, '{"autoMemoryEnabled": false}')
    world.run("install")
    assert list(json.loads(world.settings.read_text()).items())[:-1] == [("autoMemoryEnabled", False)]
    assert "Auto memory is switched off" in world.run("doctor")


@pytest.mark.parametrize(("chosen", "ignored"), [(".claude/memory", True), ("~/notes", False)])
def test_doctor_sees_a_memory_folder_that_the_client_ignores(world, chosen, ignored):
    write(world.settings, json.dumps({"autoMemoryDirectory": chosen}))
    assert ("ignores autoMemoryDirectory" in world.run("doctor", status=1)) == ignored


def test_doctor_finds_what_is_wrong(world):
    assert "The guard hook is not installed" in world.run("doctor", status=1)
    world.run("install")
    assert "fault" not in world.run("doctor")
    write(world.project / ".claude/settings.json", '{"hooks": {"PreToolUse": [{"hooks": [{"type": "command"}]}]}}')
    assert "ignores the whole file" in world.run("doctor", status=1)
    shutil.rmtree(world.project / ".claude")
    write(world.config / "memkeeper/bin/memkeeper-hook", "#!/bin/sh\nexec /gone/python\n")
    report = world.run("doctor", status=1)
    assert "The guard hook fails" in report and "/gone/python" in report and "install.py" in report


def test_doctor_sees_a_changed_matcher_and_a_missing_skill(world):
    world.run("install")
    write(world.settings, world.settings.read_text().replace("Write|Edit", "Read"))
    shutil.rmtree(world.config / "skills/handoff")
    report = world.run("doctor", status=1)
    assert "save hook misses some calls" in report and "/handoff skill is not installed" in report


def test_rows_of_one_name_and_event_are_told_apart_by_their_condition(world, monkeypatch):
    rows = [Hook("guard", "PostToolUse", "Bash", 10, f"Bash({verb} *)") for verb in ("git", "mv")]
    monkeypatch.setattr(hook_entries, "HOOKS", [*HOOKS, rows[0]])
    world.run("install")
    assert diagnoses(world, "fault") == []  # an entry that the table lacks is no fault
    monkeypatch.setattr(doctor_hooks, "HOOKS", [*HOOKS, *rows])
    assert "The guard hook runs on PostToolUse for Bash(git *). " in diagnoses(world, "ok")
    [fault] = diagnoses(world, "fault")
    assert "not installed for PostToolUse for Bash(mv *)" in fault


def test_a_wrongly_typed_key_is_named_with_the_right_type(world):
    write(world.settings, '{"cleanupPeriodDays": "30"}')
    assert "cleanupPeriodDays is malformed" in world.run("install")
    [fault] = diagnoses(world, "fault")
    assert str(world.settings) in fault and "a whole number" in fault


def test_only_an_administrator_can_shut_out_the_hooks(world, monkeypatch):
    managed = world.root / "managed"
    monkeypatch.setattr(settings, "managed_dir", lambda: str(managed))
    write(world.settings, '{"allowManagedHooksOnly": true}')
    world.run("install")
    assert diagnoses(world, "fault") == []
    write(managed / "managed-settings.d/10-hooks.json", '{"allowManagedHooksOnly": true}')
    [fault] = diagnoses(world, "fault")
    assert "allowManagedHooksOnly" in fault
    write(managed / "managed-settings.d/20-memkeeper.json", world.settings.read_text())
    assert diagnoses(world, "fault") == []


def test_attendance_keeps_the_latest_sessions(world):
    for number in range(400):
        write(world.config / f"memkeeper/sessions/old-{number}", "", age_days=400 - number)
    world.hook("checkpoint", "Stop", session="new")
    assert attendance.attended().keys() == {"new", *(f"old-{number}" for number in range(201, 400))}


def test_a_session_id_is_never_taken_for_a_path(world):
    world.hook("handoff", session="../escaped")
    assert not list(world.config.rglob("escaped"))


def test_a_hook_does_its_work_when_attendance_cannot_be_kept(world):
    write(world.config / "memkeeper/sessions", "a file, where a folder should be")
    write(world.project / "HANDOFF.md", "Ship the cart.")
    assert "Ship the cart." in world.told("handoff")


@pytest.mark.parametrize(
    "config",
    [
        "hooks: {read: false, save: false, outdated: false, triggers: false}",
        "ignore: [index-broken-link, path-missing]",
    ],
)
def test_a_hook_that_the_config_silences_passes_its_trial(world, config):
    write(world.config / "memkeeper/config.yaml", config)
    assert "Installed the hooks" in world.run("install")
