"""Requests for a sync, and how query and lint grow with the graph."""

import sys

from measure import medians, scratch_world

from support.wikibase import serve
from support.world import write

MEMKEEPER = [sys.executable, "-I", "-m", "memkeeper"]


def add_entities(world, size):
    for n in range(1, size + 1):
        after = n % size + 1
        facts = f"- e{n} | next | [[e{after}]] (Q{after}) | wikidata:Q{n} P1 | 2026-01-01\n"
        facts += "".join(f"- e{n} | size-{k} | {n * k} | a manual | 2026-01-01\n" for k in range(4))
        header = f"name: e{n}\nlabel: Entity {n}\nqid: Q{n}\nwikidata_rev: 100\nsynced: 2026-01-01"
        write(world.memory / f"_kg/e{n}.md", f"---\n{header}\n---\n## Facts\n{facts}")
    world.run("fix")


with scratch_world() as world, serve(world) as wikibase:
    add_entities(world, 1000)
    for n in range(1, 1001):
        wikibase.add(f"Q{n}", "x")
    world.run("kg", "sync")
    print(f"sync of 1,000 unchanged entities: {len(wikibase.requests)} requests")

results = {}
for size in (1000, 10_000):
    with scratch_world() as world:
        add_entities(world, size)
        commands = {
            "query": [*MEMKEEPER, "kg", "query", "--subject", "e1", "--depth", "5"],
            "lint": [*MEMKEEPER, "lint"],
        }
        results[size] = medians(world, {label: (command, "") for label, command in commands.items()}, 5)
for label, small in results[1000].items():
    large = results[10_000][label]
    print(f"{label}: {small:.2f} s at 1,000, {large:.2f} s at 10,000 ({large / small:.1f} x)")
