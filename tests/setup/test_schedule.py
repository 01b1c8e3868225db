"""The schedulers are stand-ins on a PATH of their own, so the machine's crontab and units are never reached."""

import json
import plistlib
import shutil
import subprocess

import pytest

from memkeeper.setup import schedulers

from support.world import write

CRONTAB = """#!/bin/sh
if [ "$1" != -l ]; then exec /bin/cat > "$HOME/crontab"; fi
/bin/cat "$HOME/crontab" 2>/dev/null || { echo "no crontab for you" >&2; exit 1; }
"""
SYSTEMCTL = '#!/bin/sh\necho "$*" >> "$HOME/calls"\n'


@pytest.fixture(autouse=True)
def programs(world):
    folder = world.root / "bin"
    folder.mkdir()
    for name in ("git", "sh"):
        (folder / name).symlink_to(shutil.which(name))
    world.environment["PATH"] = str(folder)
    return lambda name, script: write(folder / name, script).chmod(0o755)


def run_as_cron_would(world):
    line = (world.home / "crontab").read_text().splitlines()[-1].split(None, 5)[5]
    return subprocess.run(["/bin/sh", "-c", line], env={"HOME": str(world.home), "PATH": "/usr/bin:/bin"}, cwd="/")


def test_cron_does_the_job_from_a_bare_environment_and_keeps_other_lines(world, programs):
    programs("crontab", CRONTAB)
    theirs = write(world.home / "crontab", "MAILTO=me\n\n0 1 * * * backup # mine\n").read_text()
    world.run("install")
    world.run("schedule", "add", "--every", "day")
    world.run("schedule", "add")
    assert (world.home / "crontab").read_text().removeprefix(theirs).startswith("17 12 * * 1 ")
    assert "It has not run yet" in world.run("schedule", "status")
    world.remember("orphan", listed=False)
    assert run_as_cron_would(world).returncode == 0 and world.problems() == []
    assert "ok. 1 folder: 1 repaired" in world.run("schedule", "status")
    ours = (world.home / "crontab").read_text()
    write(world.home / "crontab", theirs)
    assert "no longer has the job" in world.run("schedule", "status") + world.run("doctor", status=1)
    write(world.home / "crontab", ours)
    world.run("uninstall")
    assert (world.home / "crontab").read_text() == theirs and "no schedule" in world.run("schedule", "status")


def test_a_failed_run_is_mentioned_once(world, programs):
    programs("crontab", CRONTAB)
    world.run("schedule", "add")
    write(world.memory / ".memkeeper.yaml", "dayz: 1")
    assert run_as_cron_would(world).returncode == 2
    assert not json.loads(world.run("schedule", "status", "--json"))["last_run"]["ok"]
    assert world.hook("checkpoint", env={"MEMKEEPER_UNATTENDED": "1"}) is None
    assert "Scheduled maintenance failed" in world.hook("checkpoint")["systemMessage"]
    assert world.hook("checkpoint") is None


def test_a_crontab_that_cannot_be_read_is_not_replaced(world, programs):
    programs("crontab", '#!/bin/sh\n[ "$1" = -l ] || : > "$HOME/replaced"\necho "Permission denied" >&2; exit 1\n')
    assert "Permission denied" in world.run("schedule", "add", status=2)
    assert not (world.home / "replaced").exists() and "no schedule" in world.run("schedule", "status")


def test_no_scheduler_and_no_claude(world):
    assert "neither a systemd user session nor cron" in world.run("schedule", "add", status=2)
    assert "needs the `claude` command" in world.run("schedule", "add", "--with-claude", status=2)


@pytest.mark.parametrize("every", schedulers.PERIODS)
def test_systemd_units_verify(world, programs, every):
    if not shutil.which("systemd-analyze"):
        pytest.skip("systemd-analyze is not installed")
    programs("systemctl", SYSTEMCTL)
    odd = {"CLAUDE_CONFIG_DIR": str(world.home / '100% "odd" $dir')}
    assert "Would run: systemctl" in world.run("schedule", "add", "--dry-run", env=odd)
    assert not (world.home / ".config").exists()
    world.run("schedule", "add", "--every", every, env=odd)
    units = sorted((world.home / ".config/systemd/user").iterdir())
    done = subprocess.run(["systemd-analyze", "verify", *units], capture_output=True, text=True)
    assert done.returncode == 0 and "memkeeper" not in done.stderr, done.stderr
    assert '100%% \\"odd\\" $$dir' in units[0].read_text()
    world.run("schedule", "remove", env=odd)
    calls = (world.home / "calls").read_text()
    assert "enable --now memkeeper.timer" in calls and "disable --now memkeeper.timer" in calls
    assert not any(unit.exists() for unit in units)


def test_the_plist_parses_and_paths_stay_text():
    script = "/Users/Jo <Doe> & 100%/it's"
    (plist,) = schedulers.job("launchd", script, "month").files.values()
    agent = plistlib.loads(plist.encode())
    assert agent["ProgramArguments"] == ["/bin/sh", script] and agent["StartCalendarInterval"]["Day"] == 1
    line = schedulers.job("cron", script, "day").crontab_line.split(None, 5)[5]
    assert "%" not in line.replace("\\%", "")
    assert subprocess.check_output(line.replace("/bin/sh", "echo"), shell=True, text=True) == f"{script}\n"
