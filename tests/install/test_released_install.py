"""A home as memkeeper 0.1.0 left it after `install` in two scopes, `schedule add` with cron, and one scheduled run.

The data holds one of the four skills, and stands @HOME@ and @PYTHON@ for the paths of the machine.
"""

import json
import shlex
import shutil
import subprocess
import sys

import pytest

from memkeeper.install import skills
from memkeeper.install.hook_entries import wanted_hooks

from support.world import CHECKOUT, write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the install was made on Linux, with cron")

CRONTAB = '#!/bin/sh\n[ "$1" = -l ] && exec /bin/cat "$HOME/crontab"\nexec /bin/cat >"$HOME/crontab"\n'


@pytest.fixture(autouse=True)
def released(world, monkeypatch):
    files = json.loads((CHECKOUT / "tests/data/released-install.json").read_text(encoding="utf-8"))
    for name, text in files.items():
        home = str(world.home) if name.endswith(".json") else shlex.quote(str(world.home))
        path = write(world.home / name, text.replace("@HOME@", home).replace("@PYTHON@", shlex.quote(sys.executable)))
        if "/bin/" in name:
            path.chmod(0o755)
    programs = world.root / "bin"  # so that the machine's own crontab is out of reach
    write(programs / "crontab", CRONTAB).chmod(0o755)
    for name in ("git", "sh"):
        (programs / name).symlink_to(shutil.which(name))
    world.environment["PATH"] = str(programs)
    monkeypatch.setenv("PATH", str(programs))


def test_doctor_asks_for_the_upgrade_step(world):
    faults = [line for line in json.loads(world.run("doctor", "--json", status=1)) if line["status"] == "fault"]
    assert any("read hook is not installed" in fault["message"] for fault in faults)
    assert all("memkeeper install" in fault["remedy"] for fault in faults)


def test_install_upgrades_the_hooks_and_the_unedited_skill(world, monkeypatch):
    newer = shutil.copytree(skills.SOURCE, world.root / "newer")
    write(newer / "memory-audit/SKILL.md", "a newer version")
    monkeypatch.setattr(skills, "SOURCE", newer)
    world.run("install")
    assert json.loads(world.settings.read_text()) == {"model": "opus", "hooks": wanted_hooks("user")}
    assert (world.config / "skills/memory-audit/SKILL.md").read_text() == "a newer version"
    assert "note" not in world.run("doctor")


def test_the_schedule_reads_the_same_and_still_runs(world):
    def status():
        return json.loads(world.run("schedule", "status", "--json"))

    script = world.config / "memkeeper/bin/memkeeper-scheduled"
    assert status()["schedule"] == {"scheduler": "cron", "every": "month", "claude": "", "files": [str(script)]}
    assert status()["last_run"]["ok"]
    assert status()["last_run"]["summary"] == "0 folders: 0 repaired, 0 locked."
    world.remember("orphan", listed=False)
    subprocess.run(["sh", script], env={"HOME": str(world.home)}, check=True)
    assert "1 repaired" in status()["last_run"]["summary"]


def test_uninstall_finds_all_that_it_put_there(world):
    world.run("uninstall")
    assert world.settings.read_text() == '{\n  "model": "opus"\n}\n'
    assert json.loads((world.home / "shop/.claude/settings.local.json").read_text()) == {}
    assert (world.home / "crontab").read_text() == ""
    assert not (world.config / "skills").exists()
    assert not (world.config / "memkeeper/bin").exists()
