"""The lint against the baseline script, and on a long history.

usage: lint.py BASELINE_SCRIPT [CTXLINT]
"""

import json
import os
import shutil
import subprocess
import sys

from measure import installed_hook, medians, payload, peak_megabytes, scratch_world

from support.planted import plant
from support.world import write

BASELINE, *CTXLINT = map(os.path.abspath, sys.argv[1:])
LINT = [sys.executable, "-I", "-m", "memkeeper", "lint"]
COMMITS = 12_000


def forget_caches(world):
    shutil.rmtree(world.config / "memkeeper/folders", ignore_errors=True)


def by_size(world, size, rounds):
    plant(world, size)
    write(world.config / "history.jsonl", json.dumps({"project": str(world.project), "timestamp": 1}) + "\n")
    hook = (installed_hook(world, "lint"), payload(world, "SessionStart"))
    commands = {"baseline": ([sys.executable, BASELINE, world.memory, "--quiet"], ""), "hook again": hook}
    commands |= {"ctxlint": ([*CTXLINT, "--session-only"], "")} if CTXLINT else {}
    medians(world, commands, 1)
    times = medians(world, commands, rounds)
    times |= medians(world, {"first hook": hook, "first lint": (LINT, "")}, 3, lambda: forget_caches(world))
    row = "  ".join(
        f"{label} {seconds:.3f} s ({seconds / times['baseline']:.2f} x)" for label, seconds in times.items()
    )
    print(f"{size:>6} files: {row}  lint peak {peak_megabytes(world, LINT):.0f} MB")


def long_history(world):
    """Each commit rewrites a file and renames its function, and every tenth deletes another file."""
    world.git("init", "-b", "main")
    stream = []
    for n in range(COMMITS):
        code = f"def handler_{n}():\n" + "".join(f"    step_{n % 7}_{line}()\n" for line in range(40))
        stream += [f"commit refs/heads/main\ncommitter D <d@example.invalid> {1_600_000_000 + n} +0000\ndata 0\n"]
        stream += [f"M 644 inline src/{n % 50}/m{n % 1999}.py\ndata {len(code)}\n{code}\n"]
        stream += [f"D src/{(n - 5) % 50}/m{(n - 5) % 1999}.py\n"] * (n % 10 == 9)
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream).encode(), cwd=world.project, check=True)
    world.git("reset", "--hard")
    for n in range(4, 1300, 10):
        world.remember(f"m{n}", f"`handler_{n}()` is in `src/{n % 50}/m{n}.py`, and calls `someLibrary{n}()`.")
    hook = {"hook": (installed_hook(world, "lint"), payload(world, "SessionStart"))}
    first, again = medians(world, hook, 1)["hook"], medians(world, hook, 5)["hook"]
    forget_caches(world)
    complete = "left unchecked" not in world.told("lint")
    print(f"{COMMITS} commits: first hook {first:.2f} s, again {again:.2f} s, first run complete: {complete}")


for size, rounds in ((130, 31), (1300, 11), (13_000, 5)):
    with scratch_world() as world:
        by_size(world, size, rounds)
with scratch_world() as world:
    long_history(world)
