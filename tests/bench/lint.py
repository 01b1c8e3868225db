"""The start hook and the lint against another install of memkeeper, and what a config file adds.

usage: lint.py OTHER_PYTHON
"""

import json
import shutil
import sys

from measure import payload, peak_megabytes, scratch_world, timings

from support.planted import plant
from support.world import write

CONFIG = "days: 90\nignore:\n  - rule: old\n    file: notes.md\n"
START = "from memkeeper.hooks.lint import main; main()"


def commands_of(world, python, side):
    """Each side has a config folder, and so caches, of its own. All have the same project and memory."""
    config = world.root / side
    write(config / "settings.json", json.dumps({"autoMemoryDirectory": str(world.memory)}))
    prefix = ["env", f"CLAUDE_CONFIG_DIR={config}", python, "-I"]
    hook = [*prefix, "-c", START], payload(world, "SessionStart", source="startup")
    return hook, ([*prefix, "-m", "memkeeper", "lint"], "")


def show(label, own, base):
    print(f"  {label:<22}{own.median:6.3f} s {own.median / base.median:5.2f} x   CPU {own.cpu / base.cpu:5.2f} x")


def compare(world, other_python, rounds):
    pythons = {"ours": sys.executable, "theirs": other_python, "configured": sys.executable}
    sides = {side: commands_of(world, python, side) for side, python in pythons.items()}
    write(world.root / "configured/memkeeper/config.yaml", CONFIG)

    def forget_caches():
        for side in sides:
            shutil.rmtree(world.root / side / "memkeeper/folders", ignore_errors=True)

    hooks = {side: hook for side, (hook, _) in sides.items()}
    timings(world, hooks, 3)
    again = timings(world, hooks, rounds)
    show("hook, repeat run", again["ours"], again["theirs"])
    show("the same, with config", again["configured"], again["ours"])
    for place, label in enumerate(("hook, first run", "full first lint")):
        pair = {side: sides[side][place] for side in ("ours", "theirs")}
        first = timings(world, pair, rounds // 4, forget_caches)
        show(label, first["ours"], first["theirs"])
    forget_caches()
    print(f"  first lint's peak {peak_megabytes(world, *sides['ours'][1]):.0f} MB")


for size, rounds in ((130, 61), (1300, 29)):
    with scratch_world() as world:
        plant(world, size)
        print(f"{size} memories")
        compare(world, sys.argv[1], rounds)
