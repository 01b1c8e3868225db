"""Each hook against a bare interpreter, at 130 and 1,300 memories, and against another install of memkeeper.

usage: hooks.py [--rounds N] [--ordinary] [--against OTHER_MEMKEEPER_PROGRAM]
"""

import argparse
import os
import shutil
import subprocess
import sys
import time

from measure import installed_hook, payload, peak_megabytes, scratch_world, timings

from support.planted import plant
from support.world import memory_text

BARE = "import json"
BARE_COMMAND = [sys.executable, "-I", "-c", BARE], ""
AN_HOUR_MS = 3_600_000  # so that the last commit counts as the command's own, however long the rounds take


def call(world, hook, event, tool, **tool_input):
    fields = {"tool_name": tool, "tool_input": tool_input, "duration_ms": AN_HOUR_MS}
    return installed_hook(world, hook), payload(world, event, **fields)


def ordinary_turn(world):
    """In the order of a session, so that the hook after a call finds what the one before it left."""
    command = 'cd src && npm test -- -t "cart" > out.log 2>&1'
    source = str(world.project / "src/app.ts")
    return {
        "a prompt": (installed_hook(world, "prompt"), payload(world, "UserPromptSubmit", prompt="Mend the cart.")),
        "before a Read": call(world, "guard", "PreToolUse", "Read", file_path=source),
        "before a Write": call(world, "guard", "PreToolUse", "Write", file_path=source, content="x"),
        "after a Write": call(world, "save", "PostToolUse", "Write", file_path=source, content="x"),
        "before a command": call(world, "guard", "PreToolUse", "Bash", command=command),
        "after a command": call(world, "outdated", "PostToolUse", "Bash", command=command),
        "end of the turn": (installed_hook(world, "checkpoint"), payload(world, "Stop")),
    }


def calls_on_memory(world):
    stale, sound = (str(world.memory / name) for name in ("route-auditing.md", "service-entry.md"))
    new = memory_text("new", "The API token is kept in the vault, at https://vault.example.com/shop.")
    return {
        "Read, with a note": call(world, "read", "PostToolUse", "Read", file_path=stale),
        "Read, sound memory": call(world, "read", "PostToolUse", "Read", file_path=sound),
        "after unrelated commit": call(world, "outdated", "PostToolUse", "Bash", command="git commit -am Tidy"),
        "before a save": call(world, "guard", "PreToolUse", "Write", file_path=sound, content=new),
        "after a save": call(world, "save", "PostToolUse", "Write", file_path=sound, content=new),
    }


def output_of(world, command, stdin):
    return subprocess.run(command, input=stdin, cwd=world.project, capture_output=True, text=True).stdout


def show(label, timing, base):
    columns = (f"{own * 1000:6.1f} ms {own / other:5.2f} x" for own, other in zip(timing, base, strict=True))
    return f"{label:<26}" + "   ".join(columns)


def heading(title):
    print(f"\n{title:<26}{'median':>17}{'least':>20}{'CPU':>20}")


def against_bare(world, title, commands, rounds, before=lambda: None):
    heading(title)
    commands = {BARE: BARE_COMMAND, **commands}
    times = timings(world, commands, rounds, before)
    for label, timing in times.items():
        before()
        print(show(label, timing, times[BARE]), f"  {peak_megabytes(world, *commands[label]):.0f} MB")


def time_calls_on_memory(world, rounds):
    def forget_what_was_told():
        shutil.rmtree(world.config / "memkeeper/told", ignore_errors=True)

    def forget_checks():
        forget_what_was_told()
        for cache in world.config.glob("memkeeper/folders/*/cache"):
            shutil.rmtree(cache)

    commands = calls_on_memory(world)
    read = commands["Read, with a note"]
    assert "is out of date" in output_of(world, *read)
    against_bare(world, "Calls on memory", commands, rounds, forget_what_was_told)
    against_bare(world, "Nothing cached", {"first Read": read}, max(1, rounds // 5), forget_checks)


def against_install(world, program, rounds):
    """The other install gets a config folder of its own, and the same project and memory."""
    memory = f"CLAUDE_CODE_REMOTE_MEMORY_DIR={world.config}"
    prefixes = {
        "ours": ["env", f"CLAUDE_CONFIG_DIR={world.config}", memory],
        "theirs": ["env", f"CLAUDE_CONFIG_DIR={world.root / 'other'}", memory],
    }
    subprocess.run([*prefixes["theirs"], program, "install"], cwd=world.project, check=True, capture_output=True)
    start = installed_hook(world, "lint"), payload(world, "SessionStart", source="startup")
    heading("Against the other install")
    for label, (command, stdin) in {"start": start, **ordinary_turn(world), **calls_on_memory(world)}.items():
        if label == "a prompt":  # the other install may have no such hook
            continue
        pair = {side: ([*prefix, *command], stdin) for side, prefix in prefixes.items()}
        timings(world, pair, 3)
        times = timings(world, pair, rounds)
        print(show(label, times["ours"], times["theirs"]))


def prepare(world, size):
    os.environ["CLAUDE_PID"] = str(os.getpid())  # as the client does
    plant(world, size)
    world.commit({"src/cart.ts": "export const cartTotal = 1;\n"})
    world.commit({"src/cart.ts": "export const cartSum = 2;\n"})
    time.sleep(0.1)  # a file that has only just been written is read again at the next look
    for hook in ("checkpoint", "lint", "lint"):
        world.hook(hook)


parser = argparse.ArgumentParser()
parser.add_argument("--rounds", type=int, default=200)
parser.add_argument("--ordinary", action="store_true", help="only the calls that have nothing to do with memory")
parser.add_argument("--against")
options = parser.parse_args()

for size in (130, 1300):
    with scratch_world() as world:
        prepare(world, size)
        against_bare(world, f"{size:,} memories", ordinary_turn(world), options.rounds)
        if size == 1300 and not options.ordinary:
            time_calls_on_memory(world, options.rounds)
        if size == 1300 and options.against:
            against_install(world, options.against, options.rounds)
