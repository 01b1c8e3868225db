"""Race real processes for the lock, and kill them at random. The tests run few rounds, the benchmark many."""

import multiprocessing
import os
import random
import time

from memkeeper.lock import LOCK, transitions
from memkeeper.lock.record import RECORD, Holder, Lock, encode, live_lock, read_lock, this_process

from support.world import write

FORK = multiprocessing.get_context("fork")
RACERS = 16
FORMER = Holder("former")


def _racer(folder, number, rounds, barrier, won):
    for _ in range(rounds):
        barrier.wait(60)
        try:
            if number == RACERS:  # the former holder wakes up and releases, in the middle of the takeover
                transitions.release(folder, FORMER)
            else:
                transitions.acquire(folder, Holder(f"racer-{number}"))
                won[number] = 1
        except transitions.Locked:
            pass
        barrier.wait(60)


def wrong_races(folder, rounds, abandoned):
    """How many rounds did not end with exactly one winner, who is the one in the record."""
    barrier, won, wrong = FORK.Barrier(RACERS + 2), FORK.Array("i", RACERS), 0
    racers = [FORK.Process(target=_racer, args=(str(folder), n, rounds, barrier, won)) for n in range(RACERS + 1)]
    for racer in racers:
        racer.start()
    for _ in range(rounds):
        transitions.release(str(folder), FORMER, force=True)
        if abandoned:
            write(folder / LOCK / RECORD, encode(Lock(FORMER, "explicit", "", time.time() - 7300, 7200)))
        won[:] = [0] * RACERS
        barrier.wait(60)
        barrier.wait(60)
        lock = read_lock(str(folder))
        wrong += [f"racer-{n}" for n in range(RACERS) if won[n]] != [lock and lock.holder.session]
    for racer in racers:
        racer.join()
    return wrong


def _churn(folder, started):
    me = this_process()
    while True:
        transitions.acquire(folder, me)
        started.release()
        transitions.renew(folder, me)
        transitions.release(folder, me)


def stuck_after_kills(folder, rounds):
    """How many kills left a lock that still blocks, or litter that the next holder does not clear."""
    rng, stuck = random.Random(1), 0
    for _ in range(rounds):
        started = FORK.Semaphore(0)
        process = FORK.Process(target=_churn, args=(str(folder), started))
        process.start()
        assert started.acquire(timeout=60)
        time.sleep(rng.uniform(0, 0.005))
        process.kill()
        process.join()
        blocked = live_lock(str(folder), time.time())
        transitions.release(str(folder), FORMER, force=True) if blocked else None
        transitions.acquire(str(folder), FORMER)
        transitions.release(str(folder), FORMER)
        stuck += bool(blocked or os.listdir(folder))
    return stuck
