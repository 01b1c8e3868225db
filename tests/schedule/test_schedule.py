"""The schedulers are stand-ins on a PATH of their own, so the machine's crontab and units are never reached."""

import json
import plistlib
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from memkeeper.project import access
from memkeeper.schedule import jobs

from support.world import write

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="memkeeper picks cron or systemd only on Linux")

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


@pytest.mark.parametrize("every", jobs.PERIODS)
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
    (plist,) = jobs.describe_job("launchd", script, "month").files
    agent = plistlib.loads(plist.text.encode())
    assert agent["ProgramArguments"] == ["/bin/sh", script] and agent["StartCalendarInterval"]["Day"] == 1
    line = jobs.describe_job("cron", script, "day").crontab_line.split(None, 5)[5]
    assert "%" not in line.replace("\\%", "")
    assert subprocess.check_output(line.replace("/bin/sh", "echo"), shell=True, text=True) == f"{script}\n"


@pytest.mark.parametrize(
    ("every", "trigger"),
    [
        ("day", "ScheduleByDay/{*}DaysInterval"),
        ("week", "ScheduleByWeek/{*}DaysOfWeek/{*}Monday"),
        ("month", "ScheduleByMonth/{*}Months/{*}December"),
    ],
)
def test_the_windows_task_runs_on_battery_and_makes_up_a_missed_run(every, trigger):
    script = r"C:\Users\Zoë & <Jo>\memkeeper-scheduled.cmd"
    job = jobs.describe_job("schtasks", script, every)
    (file,) = job.files
    task = ElementTree.fromstring(file.text.encode(file.encoding))
    assert task.findtext("{*}Settings/{*}DisallowStartIfOnBatteries") == "false"
    assert task.findtext("{*}Settings/{*}StopIfGoingOnBatteries") == "false"
    assert task.findtext("{*}Settings/{*}StartWhenAvailable") == "true"
    assert task.findtext(".//{*}StartBoundary").endswith("T12:17:00")
    assert task.find(".//{*}CalendarTrigger/{*}" + trigger) is not None
    assert task.findtext(".//{*}Arguments").endswith(f'/s /c ""{script}""')
    assert job.commands[0][-2:] == ["/XML", file.path]


def test_the_job_keeps_the_proxy_and_certificates_and_hides_the_password(world, programs):
    programs("crontab", CRONTAB)
    programs("claude", '#!/bin/sh\n/usr/bin/env > "$HOME/seen"\n')
    kept = {
        "https_proxy": "http://jo:s3cr3t$x9Q@proxy.invalid:3128",
        "HTTP_PROXY": "http://proxy.invalid:3128",
        "NO_PROXY": "localhost, *.corp",
        "REQUESTS_CA_BUNDLE": "/etc/Jo's CA.pem",
        "SSL_CERT_FILE": "/etc/ca.pem",
    }
    typed = {**kept, "NODE_EXTRA_CA_CERTS": "ca.pem", "ANTHROPIC_API_KEY": "dummy"}
    assert "s3cr3t" not in world.run("schedule", "add", "--dry-run", env=typed)
    world.run("schedule", "add", "--with-claude", env=typed)
    needs_judgement(world)
    run_as_cron_would(world)
    seen = dict(line.split("=", 1) for line in (world.home / "seen").read_text().splitlines())
    assert kept.items() <= seen.items()
    assert seen["NODE_EXTRA_CA_CERTS"] == str(world.project / "ca.pem")
    assert "ANTHROPIC_API_KEY" not in seen
    assert (world.config / "memkeeper/bin/memkeeper-scheduled").stat().st_mode & 0o077 == 0


def needs_judgement(world):
    write(world.config / "history.jsonl", json.dumps({"project": str(world.project)}))
    world.remember("deploys", "The password is in https://jo:hunter2hunter2@db.invalid/prod")


def test_a_claude_in_the_current_folder_is_not_scheduled(world, programs):
    programs("crontab", CRONTAB)
    write(world.project / "claude", "#!/bin/sh\n").chmod(0o755)
    path = {"PATH": f".:{world.environment['PATH']}"}
    assert "not an installed one" in world.run("schedule", "add", "--with-claude", env=path, status=2)


def test_adding_on_macos_names_the_projects_that_the_job_will_be_denied(world, programs, monkeypatch):
    programs("crontab", CRONTAB)
    projects = [world.home / "Documents/thesis", world.home / "Documents-old/notes", world.project]
    for project in projects:
        project.mkdir(parents=True, exist_ok=True)
    write(world.config / "history.jsonl", "".join(json.dumps({"project": str(path)}) + "\n" for path in projects))
    assert "macOS" not in world.run("schedule", "add")
    monkeypatch.setattr(access, "_IS_MACOS", True)
    assert world.run("schedule", "add").endswith("out of ~/Documents, so expect the job to pass over thesis.\n")
