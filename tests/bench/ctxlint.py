"""A first full lint of the planted folder, against ctxlint's check of the same memories.

usage: ctxlint.py CTXLINT [ROUNDS]

CTXLINT is the program that `npm install @yawlabs/ctxlint@0.14.1` puts in node_modules/.bin.
"""

import os
import shutil
import sys

from measure import scratch_world, timings

from support.planted import plant


def compare(world, ctxlint, rounds):
    lint = [sys.executable, "-I", "-m", "memkeeper", "lint"]
    commands = {"ours": (lint, ""), "ctxlint": ([ctxlint, "--session-only"], "")}

    def forget_caches():
        shutil.rmtree(world.config / "memkeeper/folders", ignore_errors=True)

    first = timings(world, commands, rounds, forget_caches)
    show("first lint", first["ours"], first["ctxlint"])
    timings(world, commands, 1)
    again = timings(world, commands, rounds)
    show("repeat lint", again["ours"], again["ctxlint"])


def show(label, own, base):
    ratios = f"{own.median / base.median:5.2f} x   CPU {own.cpu / base.cpu:5.2f} x"
    print(f"  {label:<12}{own.median:6.3f} s against {base.median:6.3f} s {ratios}")


program = os.path.abspath(sys.argv[1])
for size in (130, 1300):
    with scratch_world() as world:
        plant(world, size)
        print(f"{size} memories")
        compare(world, program, int(sys.argv[2]) if sys.argv[2:] else 15)
