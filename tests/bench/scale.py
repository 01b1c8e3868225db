"""`review` and the start hook on a long history, and how the lint and the hook grow with one memory's size."""

import shutil
import subprocess
import sys

from measure import installed_hook, medians, payload, scratch_world

MEMKEEPER = [sys.executable, "-I", "-m", "memkeeper"]
COMMITS = 10_000
FILES = 1999
MENTIONS = 97_000


def forget_caches(world):
    shutil.rmtree(world.config / "memkeeper/folders", ignore_errors=True)


def start_hook(world):
    return installed_hook(world, "lint"), payload(world, "SessionStart", source="startup")


def path_of(number):
    return f"src/{number % FILES % 50}/m{number % FILES}.py"


def commit(number):
    """Each rewrites a file and renames its function, and every tenth deletes another file."""
    code = f"def handler_{number}():\n" + "".join(f"    step_{number % 7}_{line}()\n" for line in range(40))
    subject = f"Rework handler {number}"
    when = 1_600_000_000 + number * 3600
    lines = [f"commit refs/heads/main\ncommitter D <d@example.invalid> {when} +0000\ndata {len(subject)}\n{subject}\n"]
    lines.append(f"M 644 inline {path_of(number)}\ndata {len(code)}\n{code}\n")
    if number % 10 == 9:
        lines.append(f"D {path_of(number - 5)}\n")
    return "".join(lines)


def long_history(world):
    world.git("init", "-b", "main")
    stream = "".join(map(commit, range(COMMITS))).encode()
    subprocess.run(["git", "fast-import", "--quiet"], input=stream, cwd=world.project, check=True)
    world.git("reset", "--hard")
    world.git("gc", "--quiet")
    for number in range(4, 130 * 75, 75):
        text = f"`handler_{number}()` is in `{path_of(number)}`, and calls `someLibrary{number}()`."
        world.remember(f"m{number}", text, age_days=2000)
    commands = {"git log": (["git", "log", "--name-status"], ""), "review": ([*MEMKEEPER, "review"], "")}
    first = medians(world, commands, 5, lambda: forget_caches(world))
    again = medians(world, commands, 5)
    print(f"{COMMITS:,} commits: git log --name-status {first['git log']:.2f} s")
    for label, times in (("first", first), ("again", again)):
        print(f"  review, {label} {times['review']:.2f} s, {times['review'] / times['git log']:.1f} x")
    forget_caches(world)
    runs = [medians(world, {"": start_hook(world)}, 1)[""] for _ in range(3)]
    print("  start hook, three runs: " + ", ".join(f"{seconds:.2f} s" for seconds in runs))


def large_memory(world, mentions):
    world.commit({f"src/area{number}/service.ts": "" for number in range(100)})
    line = "- The handler for this part is in `src/area{}/handlers/file{}.ts` now.\n"
    world.remember("large", "".join(line.format(number % 100, number) for number in range(mentions)))
    commands = {"start hook": start_hook(world), "lint": ([*MEMKEEPER, "lint"], "")}
    return medians(world, commands, 3, lambda: forget_caches(world))


with scratch_world() as world:
    long_history(world)
with scratch_world() as world:
    small = large_memory(world, MENTIONS // 10)
with scratch_world() as world:
    large = large_memory(world, MENTIONS)
for label in small:
    growth = large[label] / small[label]
    print(f"{label}: {small[label]:.2f} s, and {large[label]:.2f} s at {MENTIONS:,} path mentions: {growth:.1f} x")
