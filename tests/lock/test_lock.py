import json
import os
import subprocess
import sys
import time

import pytest

from support.races import stuck_after_kills, wrong_races
from support.world import write


@pytest.fixture
def client_process():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.kill()


def status(world):
    return json.loads(world.run("lock", "status", "--json"))


def edit_record(world, holder=(), **changes):
    path = world.memory / ".lock/owner.json"
    record = json.loads(path.read_text())
    path.write_text(json.dumps({**record, **changes, "holder": {**record["holder"], **dict(holder)}}))


def test_acquire_refuse_and_release(world):
    world.run("lock", "acquire", "--reason", "monthly prune", session="one")
    for session in ("two", None):
        assert "session one. Reason: monthly prune" in world.run("lock", "acquire", session=session, status=1)
        assert "--force" in world.run("lock", "release", session=session, status=1)
    world.run("lock", "acquire", session="one")
    assert status(world)["reason"] == "monthly prune"
    world.run("lock", "release", session="one")
    world.run("lock", "acquire")
    world.run("lock", "release", session="one", status=1)
    world.run("lock", "release", "--force", session="one")
    assert os.listdir(world.memory) == []


def test_wait_gets_the_lock_once_it_is_free(world):
    world.run("lock", "acquire", session="one")
    edit_record(world, lifetime=0.5)
    world.run("lock", "acquire", "--wait", 30, session="two")
    assert status(world)["holder"]["session"] == "two"


@pytest.mark.parametrize(("age", "why"), [(7100, ""), (7300, "expired"), (-60, ""), (-9000, "future")])
def test_two_hours_after_the_last_renewal(world, age, why):
    world.run("lock", "acquire", session="one")
    edit_record(world, renewed=time.time() - age)
    assert why in status(world)["abandoned"]
    world.run("lock", "acquire", session="two", status=0 if why else 1)


def test_a_dead_holder_frees_it_only_where_that_is_provable(world, client_process):
    world.run("lock", "acquire", session="one", env={"CLAUDE_PID": str(client_process.pid)})
    here = status(world)["holder"]
    assert status(world)["locked"]
    edit_record(world, holder={"started": here["started"] + 60})  # the id now belongs to another process
    assert not status(world)["locked"]
    client_process.kill()
    client_process.wait()
    for elsewhere in ({"host": "another"}, {"namespace": "pid:[1]"}, {}):
        edit_record(world, holder={**here, **elsewhere})
        assert status(world)["locked"] == bool(elsewhere)


def test_identity_follows_the_client_process(world, client_process):
    world.run("lock", "acquire", session="one", env={"CLAUDE_PID": str(client_process.pid)})
    world.run("lock", "acquire", session="one", env={"CLAUDE_PID": str(os.getpid())}, status=1)  # resumed twice
    world.run("lock", "release", session="after-clear", env={"CLAUDE_PID": str(client_process.pid)})


@pytest.mark.parametrize("record", [None, b"", b"[]", b"\xff", b'{"holder": 1}', b"[" * 100_000])
def test_a_lock_without_a_readable_record_ages_by_mtime(world, record):
    (world.memory / ".lock").mkdir()
    if record is not None:
        write(world.memory / ".lock/owner.json", record)
    assert "an unknown session" in world.run("lock", "acquire", status=1)
    os.utime(world.memory / ".lock", (0, 0))
    world.run("lock", "acquire")


def test_a_committed_memory_folder_does_not_commit_its_lock(world):
    world.commit({".claude/memory/MEMORY.md": ""})
    world.run("lock", "acquire", "--memory", ".claude/memory")
    assert world.git("status", "--porcelain") == ""


@pytest.mark.parametrize("abandoned", [False, True])
def test_sixteen_racers_give_one_holder(world, abandoned):
    assert wrong_races(world.memory, 15, abandoned) == 0


def test_a_kill_never_leaves_a_stuck_lock(world):
    assert stuck_after_kills(world.memory, 40) == 0
