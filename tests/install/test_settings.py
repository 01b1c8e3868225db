import json
import os
import subprocess

import pytest
from generate import generated

from memkeeper.install.hook_entries import wanted_hooks
from memkeeper.install.settings_file import parse, with_ours, without_ours

from support.world import CHECKOUT, contents, write

THEIRS = {
    "permissions": {"allow": ["Bash(ls)"]},
    "hooks": {
        "PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "~/bin/memkeeper-fan.sh"}]}],
        "SessionStart": [{"hooks": [{"type": "prompt", "prompt": "Grüß dich"}]}],
        "Notification": [],
    },
    "zebra": 1,
}
STYLES = {
    "two spaces": json.dumps(THEIRS, indent=2, ensure_ascii=False) + "\n",
    "tabs, escapes, no last line end": json.dumps(THEIRS, indent="\t"),
    "windows": json.dumps(THEIRS, indent=4).replace("\n", "\r\n") + "\r\n",
    "one line": json.dumps(THEIRS, separators=(",", ":")),
    "by hand": '{\n   "env" : {"A": "1"},\n\n   "cost": 1.50\n}\n',
    "empty object": "{}\n",
}


@pytest.mark.parametrize("original", STYLES.values(), ids=STYLES)
def test_merging_twice_and_removing_gives_back_every_byte(original):
    merged = with_ours(original, wanted_hooks("user"))
    assert merged.count('memkeeper-hook\\" guard') == 1
    assert with_ours(merged, wanted_hooks("user")) == merged
    assert without_ours(merged) == original
    assert "\n" not in merged.replace("\r\n", "") or "\r" not in original


def test_a_key_under_hooks_that_is_no_event_is_left_alone(world):
    original = '{"hooks": {"$comment": "Ask before you change these."}}'
    write(world.settings, original)
    assert "fault" not in world.run("install")
    world.run("uninstall")
    assert world.settings.read_text() == original


def test_settings_saved_by_notepad_keep_their_byte_order_mark(world):
    original = STYLES["windows"].encode("utf-8-sig")
    world.settings.write_bytes(original)
    world.run("install")
    assert "memkeeper-hook" in json.dumps(json.loads(world.settings.read_bytes()))
    world.run("uninstall")
    assert world.settings.read_bytes() == original


def test_added_entries_take_the_files_indentation():
    merged = with_ours(STYLES["tabs, escapes, no last line end"], wanted_hooks("user"))
    assert merged == json.dumps(parse(merged), indent="\t")


def test_an_outdated_entry_is_replaced_and_its_neighbour_kept():
    old = {"type": "command", "command": "/old/python -I -m memkeeper.hooks.guard"}
    theirs = {"type": "command", "command": "theirs"}
    merged = with_ours(json.dumps({"hooks": {"PreToolUse": [{"hooks": [old, theirs]}]}}), wanted_hooks("user"))
    assert parse(merged)["hooks"]["PreToolUse"] == [{"hooks": [theirs]}, *wanted_hooks("user")["PreToolUse"]]


def test_the_example_is_what_the_installer_writes(world):
    world.run("install")
    assert world.settings.read_bytes() == (CHECKOUT / "settings.example.json").read_bytes()


@pytest.mark.parametrize(("name", "text"), generated().items(), ids=generated())
def test_the_generated_files_are_current(name, text):
    assert (CHECKOUT / name).read_text(encoding="utf-8") == text, "Run python3 tests/generate.py"


def test_a_symlink_and_its_mode_stay_and_a_backup_is_taken(world):
    real = write(world.home / "dotfiles/claude.json", STYLES["two spaces"])
    real.chmod(0o640)
    world.settings.symlink_to(real)
    world.run("install")
    world.run("install")
    assert world.settings.is_symlink() and "memkeeper-hook" in real.read_text()
    assert [path.read_text() for path in (world.config / "memkeeper/backups").iterdir()] == [STYLES["two spaces"]]
    world.run("uninstall")
    assert world.settings.is_symlink() and real.stat().st_mode & 0o777 == 0o640
    assert real.read_text() == STYLES["two spaces"] and os.listdir(real.parent) == ["claude.json"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"a": 1,\n}', "a trailing comma at line"),
        (b"{/* mine */}", "a comment at line 1"),
        (b"[]", "not a JSON object"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_what_cannot_be_read_is_refused_and_left(world, content, cause):
    write(world.settings, content)
    for command in ("install", "uninstall"):
        assert cause in world.run(command, status=2)
    assert world.settings.read_bytes() == content


@pytest.mark.parametrize("content", ['{"hooks": []}', '{"hooks": {"Stop": {}}}'])
def test_hooks_that_cannot_be_added_to_are_refused_before_anything_is_changed(world, content):
    write(world.settings, content)
    assert '"hooks" is not an object' in world.run("install", status=2)
    assert world.settings.read_text() == content and not (world.config / "memkeeper/bin").exists()


def test_uninstalling_one_scope_leaves_the_others_working(world):
    world.run("install")
    world.run("install", "--scope", "local")
    world.run("uninstall", "--scope", "user")
    world.run("doctor")
    world.run("uninstall", cwd=world.root)
    assert json.loads((world.project / ".claude/settings.local.json").read_text()) == {}
    assert not (world.config / "memkeeper/bin").exists()


def test_another_memkeeper_command_is_left_alone(world):
    theirs = write(world.home / ".local/bin/memkeeper", "from pipx")
    world.run("install")
    world.run("uninstall")
    assert theirs.read_text() == "from pipx"


def test_completion_offers_commands_and_rules(world):
    world.run("install")
    script = 'eval "$(memkeeper completion bash)"; COMP_WORDS=(memkeeper explain path-m); COMP_CWORD=2; '
    script += '_memkeeper_completion memkeeper; echo "${COMPREPLY[@]}"'
    environment = {**world.environment, "PATH": f"{world.home}/.local/bin:/usr/bin:/bin"}
    assert subprocess.check_output(["bash", "-c", script], env=environment, text=True) == "path-moved path-missing\n"


def test_another_projects_committed_hooks_are_left(world):
    world.run("install", "--scope", "project")
    before = contents(world.project)
    assert "which a team may share" in world.run("uninstall", cwd=world.root)
    assert contents(world.project) == before
    world.run("uninstall", "--scope", "project")
    assert list(contents(world.project)) == [".claude", ".claude/settings.json"]


@pytest.mark.parametrize(
    "original",
    [
        "{}\n",
        '{"sandbox": {"enabled": true}}',
        '{\n\t"sandbox": {\n\t\t"excludedCommands": [\n\t\t\t"docker *"\n\t\t]\n\t}\n}\n',
        '{"sandbox": {"excludedCommands": ["memkeeper *"]}}',  # their own, which stays
    ],
)
def test_the_sandbox_exclusion_is_added_when_asked_for_and_taken_back(world, original):
    write(world.settings, original)
    world.run("install", "--outside-sandbox")
    world.run("install")
    assert parse(world.settings.read_text())["sandbox"]["excludedCommands"].count("memkeeper *") == 1
    world.run("uninstall")
    assert world.settings.read_text() == original


def test_a_malformed_sandbox_setting_is_refused_and_left(world):
    original = write(world.settings, '{"sandbox": {"excludedCommands": "git"}}').read_text()
    assert "wrong type" in world.run("install", "--outside-sandbox", status=2)
    assert world.settings.read_text() == original
