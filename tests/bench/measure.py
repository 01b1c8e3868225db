"""Time whole processes in turn, so that every ratio comes from one run."""

import contextlib
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from memkeeper.install.our_hooks import handlers, hook_name

from support.world import World

# A child starts with its parent's peak memory, so a tiny parent has to do the measuring.
_PEAK = "import os, sys; print(os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)[2].ru_maxrss)"


@contextlib.contextmanager
def scratch_world():
    with tempfile.TemporaryDirectory() as scratch:
        world = World(Path(scratch))
        os.environ.clear()
        os.environ.update(world.environment)
        world.run("install")
        yield world


def installed_hook(world, name):
    """The exact command in settings.json, through a shell as the client runs it."""
    found = handlers(json.loads(world.settings.read_text()))
    return ["/bin/sh", "-c", next(handler["command"] for *_, handler in found if hook_name(handler) == name)]


def payload(world, event, **fields):
    return json.dumps({"hook_event_name": event, "session_id": "bench", "cwd": str(world.project), **fields})


class Timing(NamedTuple):
    """In seconds. On a busy machine the last two are the steadier."""

    median: float
    least: float
    cpu: float  # the median, with that of the children which the process waited for


def timings(world, commands, rounds, before=lambda: None):
    """`commands` maps a label to (arguments, standard input). Returns a Timing by label."""
    walls = {label: [] for label in commands}
    cpus = {label: [] for label in commands}
    for _ in range(rounds):
        for label, (command, stdin) in commands.items():
            before()
            started, cpu_before = time.perf_counter(), _children_cpu()
            done = subprocess.run(command, input=stdin.encode(), cwd=world.project, capture_output=True)
            walls[label].append(time.perf_counter() - started)
            cpus[label].append(_children_cpu() - cpu_before)
            assert done.returncode in (0, 1) and b"Traceback" not in done.stderr, done.stderr
    assert not (world.config / "memkeeper/last-hook-error.log").exists()
    return {
        label: Timing(statistics.median(walls[label]), min(walls[label]), statistics.median(cpus[label]))
        for label in commands
    }


def _children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def medians(world, commands, rounds, before=lambda: None):
    return {label: timing.median for label, timing in timings(world, commands, rounds, before).items()}


def peak_megabytes(world, command, stdin=""):
    measuring = [sys.executable, "-I", "-S", "-c", _PEAK, *map(str, command)]
    output = subprocess.run(measuring, input=stdin.encode(), cwd=world.project, capture_output=True).stdout
    return int(output.split()[-1].rpartition(b"}")[2]) / 1024
