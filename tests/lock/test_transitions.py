"""Whose a lock is, when it lapses, and each way from one state of it to another."""

import json
import os
import time

import pytest

from memkeeper.core.errors import MemkeeperError
from memkeeper.lock import record, transitions
from memkeeper.lock.record import Holder, Lock, current_caller, live_lock, read_lock, this_process
from memkeeper.lock.transitions import Locked, acquire, holding, release, renew, was_interrupted

from support.world import write

ALIVE = this_process()
DEAD = ALIVE._replace(started=ALIVE.started + 1.5)  # its process id has been used again
PERSON = Holder(user="jo", host="laptop")
ME = Holder(session="me")
OTHER = Holder(session="other")


def lock_of(holder, kind="explicit", renewed=1000, lifetime=100):
    return Lock(holder, kind, "why", renewed, lifetime)


@pytest.fixture
def folder(world):
    return str(world.memory)


def plant(world, lock):
    return write(world.memory / ".lock/owner.json", record.encode(lock))


@pytest.mark.parametrize(
    ("holder", "caller", "belongs"),
    [
        (ME, ME, True),
        (ME, OTHER, False),
        (ME, Holder(), False),
        (Holder(), ME, False),
        (ALIVE._replace(session="me"), ME, True),
        (ALIVE._replace(session="me"), ALIVE._replace(session="me"), True),
        (ALIVE._replace(session="me"), ME._replace(pid=1), False),
        (DEAD._replace(session="me"), ME._replace(pid=1), True),
        (ALIVE._replace(session="me"), ALIVE._replace(session="after clear"), True),
        (ALIVE, ALIVE._replace(pid=1), False),
        (ALIVE, ALIVE._replace(host="another"), False),
        (ALIVE, ALIVE._replace(namespace="a container"), False),
        (PERSON, PERSON, True),
        (PERSON, PERSON._replace(user="sam"), False),
        (PERSON, PERSON._replace(host="another"), False),
        (PERSON, PERSON._replace(pid=1), False),
    ],
)
def test_whose_it_is(holder, caller, belongs):
    assert lock_of(holder).belongs_to(caller) == belongs


@pytest.mark.parametrize(
    ("holder", "now", "why"),
    [
        (ME, 1099, ""),
        (ME, 1100, "it expired under a minute ago"),
        (ME, 700, ""),
        (ME, 699, "its renewal time is in the future"),
        (ALIVE, 1000, ""),
        (DEAD, 1000, "its holder is no longer running"),
        (ALIVE._replace(pid=2**22 + 1, started=0.5), 1000, "its holder is no longer running"),
        (DEAD._replace(started=0), 1000, ""),
        (DEAD._replace(host="another"), 1000, ""),
    ],
)
def test_when_it_lapses(holder, now, why):
    assert lock_of(holder).why_abandoned(now) == why


def test_a_process_that_we_may_not_look_at_keeps_its_lock(monkeypatch):
    monkeypatch.setattr(record, "_start_time", lambda _: None)
    assert DEAD.is_alive() is None


@pytest.mark.parametrize(
    ("holder", "name", "author"),
    [
        (Holder("0123456789", 7, host="h"), "Claude Code session 0123456789 (process 7 on h)", "session 01234567"),
        (Holder("one", whereabouts="in ~"), "Claude Code session one (in ~)", "session one (in ~)"),
        (Holder(pid=7, host="h", user="jo"), "a memkeeper command (process 7 on h)", "jo"),
        (PERSON, "jo at a terminal on laptop", "jo"),
        (Holder(), "an unknown session", ""),
    ],
)
def test_how_a_holder_is_named(holder, name, author):
    assert (str(holder), holder.author) == (name, author)


def test_the_caller_is_the_session_with_its_client_or_else_the_person(monkeypatch):
    monkeypatch.setenv("CLAUDE_PID", str(os.getpid()))
    assert current_caller() == ALIVE._replace(pid=0, started=0)
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "one")
    assert current_caller() == this_process()._replace(session="one") and current_caller("two").session == "two"
    monkeypatch.setenv("CLAUDE_PID", "x")
    assert current_caller().pid == 0


def test_a_record_reads_back_and_cannot_outlast_two_hours(world, folder):
    lock = lock_of(ALIVE._replace(session="me", whereabouts="in ~"), "lease")
    assert json.loads(plant(world, lock).read_text())["version"] == 1 and read_lock(folder) == lock
    assert live_lock(folder, 1099) == lock and live_lock(folder, 1100) is None
    plant(world, lock._replace(lifetime=1e9))
    assert read_lock(folder).lifetime == 7200
    plant(world, lock._replace(renewed=float("nan")))
    assert read_lock(folder).holder == Holder()


@pytest.mark.parametrize("entry", ["file", "link"])
def test_a_lock_that_is_no_folder_is_never_written_through(world, folder, entry):
    path = world.memory / ".lock"
    write(path, "theirs") if entry == "file" else path.symlink_to(world.project)
    os.utime(path, (0, 0))
    assert live_lock(folder, time.time()) is None and (entry == "link" or read_lock(folder) is None)
    with pytest.raises(MemkeeperError, match="a file or a link"):
        acquire(folder, ME)


def test_scratch_that_is_a_link_is_not_followed(world, folder):
    kept = write(world.project / "kept", "")
    (world.memory / ".lock-scratch").symlink_to(world.project)
    acquire(folder, ME)
    assert kept.exists() and os.listdir(folder) == [".lock"]


@pytest.mark.parametrize(
    ("first", "then", "reason", "left"),
    [
        ("explicit", "lease", "second", ("explicit", "first", 7200)),
        ("explicit", "explicit", "", ("explicit", "first", 7200)),
        ("explicit", "explicit", "second", ("explicit", "second", 7200)),
        ("lease", "explicit", "second", ("explicit", "second", 7200)),
        ("lease", "lease", "second", ("lease", "second", 300)),
    ],
)
def test_taking_it_again_never_weakens_it(folder, first, then, reason, left):
    acquire(folder, ME, "first", first)
    lock = acquire(folder, ME, reason, then)
    assert (lock.kind, lock.reason, lock.lifetime) == left and read_lock(folder) == lock


@pytest.mark.parametrize(
    ("held", "wanted", "wait", "waits"),
    [
        ("command", "command", 60, True),
        ("explicit", "explicit", 60, True),
        ("explicit", "command", 60, False),
        ("explicit", "explicit", 0, False),
    ],
)
def test_a_command_waits_only_for_another_command(folder, monkeypatch, held, wanted, wait, waits):
    acquire(folder, OTHER, kind=held)
    monkeypatch.setattr(transitions.time, "sleep", lambda _: release(folder, OTHER))
    try:
        acquire(folder, ME, kind=wanted, wait=wait)
    except Locked as refusal:
        assert refusal.lock.holder == OTHER
    assert read_lock(folder).holder == (ME if waits else OTHER)


@pytest.mark.parametrize(("holder", "age", "is_renewed"), [(ME, 50, True), (OTHER, 50, False), (ME, 150, False)])
def test_only_its_holder_renews_it_and_only_while_it_lasts(world, folder, holder, age, is_renewed):
    assert not renew(folder, ME)
    lock = lock_of(holder, renewed=time.time() - age)
    plant(world, lock)
    assert renew(folder, ME) == is_renewed == (read_lock(folder).renewed > lock.renewed)


@pytest.mark.parametrize(("holder", "age", "force"), [(ME, 0, False), (OTHER, 150, False), (OTHER, 0, True)])
def test_who_may_release_it(world, folder, holder, age, force):
    lock = lock_of(holder, renewed=time.time() - age)
    plant(world, lock)
    if force:
        with pytest.raises(Locked):
            release(folder, ME)
    assert release(folder, ME, force) == lock
    assert os.listdir(folder) == [] and release(folder, ME) is None


def test_a_command_holds_it_as_a_process_until_its_outermost_block_ends(folder):
    with pytest.raises(ZeroDivisionError), holding(folder, ME, "outer"):
        with holding(folder, ME, "inner"):
            pass
        assert read_lock(folder)[:3] == (this_process(), "command", "outer")
        raise ZeroDivisionError
    assert read_lock(folder) is None


def test_a_command_leaves_its_callers_lock_and_one_taken_meanwhile(folder):
    with holding(folder, ME, "fix"):
        release(folder, OTHER, force=True)
        acquire(folder, OTHER)
    with holding(folder, OTHER, "fix"):
        pass
    assert read_lock(folder)[:2] == (OTHER, "explicit")


@pytest.mark.parametrize(
    ("holder", "kind", "was"), [(DEAD, "command", True), (ALIVE, "command", False), (DEAD, "lease", False)]
)
def test_a_killed_command_is_recognised(world, folder, holder, kind, was):
    assert not was_interrupted(folder)
    (world.memory / ".lock-scratch").mkdir()
    assert was_interrupted(folder)
    plant(world, lock_of(holder, kind, renewed=time.time()))
    assert was_interrupted(folder) == was


@pytest.mark.parametrize("transition", [acquire, renew, release])
def test_each_transition_runs_under_the_mutex(folder, monkeypatch, transition):
    mutex = transitions.state.mutex
    monkeypatch.setattr(transitions.state, "mutex", lambda folder, name: mutex(folder, name, 0))
    with mutex(folder, "lock"), pytest.raises(MemkeeperError, match="busy"):
        transition(folder, ME)
