"""Race and kill real processes, 1,000 rounds each."""

from measure import scratch_world

from support.races import stuck_after_kills, wrong_races

ROUNDS = 1000

with scratch_world() as world:
    print(f"free lock: {wrong_races(world.memory, ROUNDS, abandoned=False)} of {ROUNDS} races wrong")
    print(f"abandoned lock: {wrong_races(world.memory, ROUNDS, abandoned=True)} of {ROUNDS} races wrong")
    world.run("lock", "release", "--force")
    print(f"SIGKILL: {stuck_after_kills(world.memory, ROUNDS)} of {ROUNDS} left stuck")
