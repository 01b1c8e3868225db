"""Kills, other writers, full disks: nothing is lost."""

import itertools
import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest

from memkeeper.history.apply import apply
from memkeeper.history.swap import Stale
from memkeeper.lock.record import current_caller
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot

from support.races import FORK
from support.world import contents, write

RETIRE = ("retire", "old", "--reason", "done")
STEPS = {"os.rename", "os.remove", "os.link", "os.mkdir", "os.rmdir", "os.chmod", "os.utime"}


@pytest.fixture(autouse=True)
def memories(world):
    world.remember("old", "The old way.")
    world.remember("new", "Not [[old]].")


def killed_at(world, step, command):
    """Run the command, and SIGKILL it just before its nth change to any file. False if it finished first."""

    def run():
        count = itertools.count(1)

        def watch(event, arguments):
            writes = event in STEPS or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
            if writes and next(count) == step:
                os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(watch)
        world.run(*command)

    process = FORK.Process(target=run)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


@pytest.mark.parametrize("command", [RETIRE, ("undo",)], ids=["retire", "undo"])
@pytest.mark.parametrize("stride", [7, pytest.param(1, marks=pytest.mark.slow)])
def test_sigkill_at_any_step(world, command, stride):
    original = contents(world.memory, times=True)
    if command != RETIRE:
        world.run(*RETIRE)
    saved = shutil.copytree(world.config, world.root / "saved")
    start = contents(world.memory)
    world.run(*command)
    end, outcomes = contents(world.memory), []
    for step in itertools.count(1, stride):
        shutil.rmtree(world.config)
        shutil.copytree(saved, world.config)
        if not killed_at(world, step, command):
            break
        assert world.index.exists() and any(path.name == "old.md" for path in world.memory.rglob("*"))
        world.run("status")
        outcomes.append([start, end].index(contents(world.memory)))
        world.run("undo", status=None)
        assert contents(world.memory, times=True) == original
    assert len(outcomes) > 30 // stride and set(outcomes) == {0, 1}


def test_2000_lines_appended_during_rewrites_are_all_there(world):
    script = (
        "import sys, time\nfor n in range(2000):\n"
        "    with open(sys.argv[1], 'a') as file: file.write(f'line {n}\\n')\n    time.sleep(0.001)"
    )
    rewrites = 0
    with subprocess.Popen([sys.executable, "-c", script, world.index]) as appender:
        while appender.poll() is None:
            world.run(*RETIRE)
            world.run("restore", "old")
            rewrites += 2
    lines = [line for line in world.index.read_text().split("\n") if line.startswith("line")]
    assert sorted(lines) == sorted(f"line {n}" for n in range(2000)) and rewrites > 2


def test_a_line_written_to_the_displaced_file_is_carried_over(world, monkeypatch):
    with open(world.index, "ab", buffering=0) as held_open:
        monkeypatch.setattr("time.sleep", lambda _: held_open.write(b"late\n"))
        world.run(*RETIRE)
    assert world.index.read_text().endswith("new rule\nlate\n")


def test_a_file_that_changed_since_planning_stops_the_whole_plan(world):
    plan = Plan(Snapshot.read(str(world.memory)))
    write(world.memory / "old.md", "Someone's edit.")
    plan.write("new.md", "Ours.")
    plan.move("old.md", "moved.md")
    before = contents(world.memory)
    with pytest.raises(Stale):
        apply(plan, current_caller(), "test")
    assert contents(world.memory) == before


def in_namespace(world, flags, script):
    if subprocess.run(["sh", "-c", f"unshare {flags} true"], capture_output=True).returncode:
        pytest.skip("user namespaces are not available")
    variables = {"M": str(world.memory), "PYTHON": sys.executable, "COPY": str(world.root / "copy")}
    script = script.replace("RETIRE", f'"$PYTHON" -m memkeeper {shlex.join(RETIRE)}; echo "status $?"')
    command, environment = ["unshare", flags, "sh", "-c", script], {**world.environment, **variables}
    done = subprocess.run(command, cwd=world.project, env=environment, capture_output=True, text=True)
    return done.stdout + done.stderr


@pytest.mark.parametrize("free_kib", [0, 8, 12, 16])
def test_a_full_disk(world, free_kib):
    shutil.copytree(world.memory, world.root / "copy")
    mount = f'mount -t tmpfs -o size={12 + free_kib}k none "$M" && cp "$COPY"/* "$M"'
    output = in_namespace(world, "-rm", f'{mount}; RETIRE; diff -r "$M" "$COPY" && echo intact')
    assert "No space left on device" in output and "status 2\nintact" in output and "Traceback" not in output


@pytest.mark.parametrize("locked", [".", "sub"])
def test_a_read_only_folder(world, locked):
    world.remember("sub/old-too", "See [[old]].")
    (world.memory / locked).chmod(0o555)
    before = contents(world.memory)
    output = in_namespace(world, "-U", "RETIRE")  # there, even root has to obey modes
    assert "Permission denied" in output and "status 2" in output and contents(world.memory) == before
