"""`search` against the lint, the cost of recording a change, and how `retire` and `restore` grow with links."""

import random
import sys

from measure import medians, scratch_world, timings

from support.planted import plant
from support.world import write

MEMKEEPER = [sys.executable, "-I", "-m", "memkeeper"]
WORDS = "the invoice total is rounded before tax when a refund reaches our ledger and each deploy waits for review"


def search(extra_words):
    with scratch_world() as world:
        plant(world, 1300)
        chance = random.Random(1)
        for path in world.memory.glob("*.md"):
            if extra_words and path != world.index:
                write(path, path.read_text() + " ".join(chance.choices(WORDS.split(), k=extra_words)) + "\n", 40)
        size = sum(path.stat().st_size for path in world.memory.glob("*.md")) / 1e6
        commands = {"lint": ([*MEMKEEPER, "lint"], ""), "search": ([*MEMKEEPER, "search", "rounding invoices"], "")}
        medians(world, commands, 2)
        times = medians(world, commands, 11)
    ratio = times["search"] / times["lint"]
    print(f"1,300 memories, {size:.1f} MB: search {times['search']:.2f} s, lint {times['lint']:.2f} s, {ratio:.2f} x")


def record(memories):
    """One process that edits a memory and records it, against one that only edits it."""
    with scratch_world() as world:
        plant(world, memories)
        path = world.remember("edited")
        world.run("log")
        edit = f"import json; open({str(path)!r}, 'a').write('More.')"
        recording = f"from memkeeper.history.apply import up_to_date\nwith up_to_date({str(world.memory)!r}): pass"
        scripts = {"bare": edit, "recorded": f"{edit}\n{recording}"}
        times = timings(world, {label: ([sys.executable, "-I", "-c", text], "") for label, text in scripts.items()}, 9)
    bare, recorded = times["bare"].cpu, times["recorded"].cpu
    print(f"recording a change, {memories:,} memories: {recorded:.3f} s of CPU, {recorded / bare:.1f} x bare")


def retire(links, line):
    with scratch_world() as world:
        world.remember("old")
        world.remember("fan", "".join(line.format(number) for number in range(links)))
        commands = {
            "retire": ([*MEMKEEPER, "retire", "old", "--reason", "done"], ""),
            "restore": ([*MEMKEEPER, "restore", "old"], ""),
        }
        return medians(world, commands, 3)


record(memories=130)
record(memories=1300)
search(extra_words=0)
search(extra_words=350)
for shape, line in (("a line each", "- Item {}: see [[old]].\n"), ("one line", "[rule {}](old.md) ")):
    small, large = retire(500, line), retire(5000, line)
    for command in small:
        growth = large[command] / small[command]
        print(f"{command}, {shape}: 500 links {small[command]:.2f} s, 5,000 {large[command]:.2f} s, {growth:.1f} x")
