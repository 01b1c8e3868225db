"""Each hook against a bare interpreter, at 1,300 memories, and against another install of memkeeper.

usage: hooks.py [--rounds N] [--against OTHER_MEMKEEPER_PROGRAM]
"""

import argparse
import os
import shutil
import subprocess
import sys

from measure import installed_hook, payload, peak_megabytes, scratch_world, timings

from support.planted import plant
from support.world import memory_text

BARE = "import json"
BARE_COMMAND = [sys.executable, "-I", "-c", BARE], ""
AN_HOUR_MS = 3_600_000  # so that the last commit counts as the command's own, however long the rounds take


def call(world, hook, event, tool, **tool_input):
    fields = {"tool_name": tool, "tool_input": tool_input, "duration_ms": AN_HOUR_MS}
    return installed_hook(world, hook), payload(world, event, **fields)


def guard_and_checkpoint(world):
    command = 'cd src && npm test -- -t "cart" > out.log 2>&1'
    source = str(world.project / "src/app.ts")
    return {
        "guard, other Write": call(world, "guard", "PreToolUse", "Write", file_path=source, content="x"),
        "guard, Bash": call(world, "guard", "PreToolUse", "Bash", command=command),
        "checkpoint, no change": (installed_hook(world, "checkpoint"), payload(world, "Stop")),
    }


def guard_on_a_save(world):
    """It is timed apart from the checkpoint, which has more to do after a save."""
    memory = memory_text("new", "The API token is kept in the vault, at https://vault.example.com/shop.")
    new = str(world.memory / "new.md")
    return {"guard, memory Write": call(world, "guard", "PreToolUse", "Write", file_path=new, content=memory)}


def output_of(world, command, stdin):
    return subprocess.run(command, input=stdin, cwd=world.project, capture_output=True, text=True).stdout


def show(label, timing, base):
    columns = (f"{own * 1000:6.1f} ms {own / other:5.2f} x" for own, other in zip(timing, base, strict=True))
    return f"{label:<26}" + "   ".join(columns)


def heading(title):
    print(f"\n{title:<26}{'median':>17}{'least':>20}{'CPU':>20}")


def against_bare(world, commands, rounds, before=lambda: None):
    commands = {BARE: BARE_COMMAND, **commands}
    times = timings(world, commands, rounds, before)
    for label, timing in times.items():
        before()
        print(show(label, timing, times[BARE]), f"  {peak_megabytes(world, *commands[label]):.0f} MB")


def each_hook(world, rounds):
    stale, sound = (str(world.memory / name) for name in ("route-auditing.md", "service-entry.md"))
    read = call(world, "read", "PostToolUse", "Read", file_path=stale)
    save = call(world, "save", "PostToolUse", "Edit", file_path=sound)
    commands = {
        "Read, with a note": read,
        "Read, sound memory": call(world, "read", "PostToolUse", "Read", file_path=sound),
        "after git status": call(world, "outdated", "PostToolUse", "Bash", command="git status"),
        "after unrelated commit": call(world, "outdated", "PostToolUse", "Bash", command="git commit -am Tidy"),
        "after a save": save,
    }

    def forget_what_was_told():
        shutil.rmtree(world.config / "memkeeper/told", ignore_errors=True)

    def forget_checks():
        forget_what_was_told()
        for cache in world.config.glob("memkeeper/folders/*/cache"):
            shutil.rmtree(cache)

    assert "is out of date" in output_of(world, *read)
    heading("Folder checked")
    against_bare(world, commands | guard_and_checkpoint(world), rounds, forget_what_was_told)
    against_bare(world, guard_on_a_save(world), rounds)
    heading("Nothing cached")
    against_bare(world, {"first Read": read}, rounds // 5, forget_checks)


def against_install(world, program, rounds):
    """The other install gets a config folder of its own, and the same project and memory."""
    memory = f"CLAUDE_CODE_REMOTE_MEMORY_DIR={world.config}"
    prefixes = {
        "ours": ["env", f"CLAUDE_CONFIG_DIR={world.config}", memory],
        "theirs": ["env", f"CLAUDE_CONFIG_DIR={world.root / 'other'}", memory],
    }
    subprocess.run([*prefixes["theirs"], program, "install"], cwd=world.project, check=True, capture_output=True)
    heading("Against the other install")
    for label, (command, stdin) in (guard_and_checkpoint(world) | guard_on_a_save(world)).items():
        pair = {side: ([*prefix, *command], stdin) for side, prefix in prefixes.items()}
        timings(world, pair, 3)
        times = timings(world, pair, rounds)
        print(show(label, times["ours"], times["theirs"]))


parser = argparse.ArgumentParser()
parser.add_argument("--rounds", type=int, default=200)
parser.add_argument("--against")
options = parser.parse_args()

with scratch_world() as world:
    os.environ["CLAUDE_PID"] = str(os.getpid())  # as the client does
    plant(world, 1300)
    world.commit({"src/cart.ts": "export const cartTotal = 1;\n"})
    world.commit({"src/cart.ts": "export const cartSum = 2;\n"})
    for hook in ("checkpoint", "lint", "lint"):
        world.hook(hook)
    each_hook(world, options.rounds)
    if options.against:
        against_install(world, options.against, options.rounds)
