"""The hook after a save against a bare interpreter, as the folder grows. Each round saves new text.

usage: saves.py [--rounds N] [SIZE...]
"""

import argparse
import itertools
import json
import subprocess
import sys

from measure import installed_hook, payload, scratch_world, timings

from support.planted import plant
from support.world import memory_text, write

RULE = "Deploy the shop to production with `make deploy`, and never on a Friday."


def time_saves(world, rounds, before):
    """`before` is the text that each save replaces, or None for a new file."""
    path = world.memory / "shipping.md"
    numbers = itertools.count()

    def save():
        body = f"Deploy the shop to production from CI, and never on a Friday. This is take {next(numbers)}."
        write(path, memory_text("shipping", body))

    call = {"tool_name": "Write", "tool_input": {"file_path": str(path)}, "tool_response": {"originalFile": before}}
    hook = installed_hook(world, "save"), payload(world, "PostToolUse", **call)
    save()
    said = subprocess.run(hook[0], input=hook[1], cwd=world.project, capture_output=True, text=True).stdout
    assert ("still says" if before else "older text") in json.loads(said)["hookSpecificOutput"]["additionalContext"]
    return timings(world, {"bare": ([sys.executable, "-I", "-c", "import json"], ""), "save": hook}, rounds, save)


parser = argparse.ArgumentParser()
parser.add_argument("--rounds", type=int, default=30)
parser.add_argument("sizes", nargs="*", type=int, default=[130, 1300, 13000])
options = parser.parse_args()

print(f"{'memories':<20}{'median':>17}{'least':>20}{'CPU':>20}")
for size in options.sizes:
    with scratch_world() as world:
        plant(world, size)
        world.remember("deploying", RULE)
        write(world.index, "- [Shipping](shipping.md) — use `make deploy`\n" + world.index.read_text(encoding="utf-8"))
        for hook in ("checkpoint", "checkpoint", "lint"):
            world.hook(hook)
        for label, before in (("new", None), ("corrected", memory_text("shipping", RULE))):
            times = time_saves(world, options.rounds, before)
            pairs = zip(times["save"], times["bare"], strict=True)
            print(
                f"{size:>6} {label:<13}"
                + "   ".join(f"{own * 1000:6.1f} ms {own / bare:5.2f} x" for own, bare in pairs)
            )
