import json
import shutil
import time

import pytest

from support.planted import plant
from support.world import code, contents, write


def test_one_undoable_change_with_a_report_and_no_retirement(world):
    plant(world)
    original = contents(world.memory, times=True)
    assert "+++ MEMORY-archive.md" in world.run("maintain", "--dry-run")
    world.run("maintain")
    left = [rule for rule, _ in world.problems() if rule.startswith(("index", "path-moved"))]
    assert left == ["index-broken-link"]  # nothing shows that its memory was deleted
    assert original.keys() <= contents(world.memory).keys()
    report = next(world.memory.glob("_retired-*/REPORT.md")).read_text()
    assert (
        "- Listed tax-rounding.md" in report and "## Proposed" in report and "- retire checkout-migration.md" in report
    )
    done = world.memory.stat().st_mtime_ns, contents(world.memory, times=True)
    assert "Nothing to change" in world.run("maintain")
    assert (world.memory.stat().st_mtime_ns, contents(world.memory, times=True)) == done
    world.run("undo")
    assert contents(world.memory, times=True) == original


def test_an_index_that_is_only_near_its_limit_is_not_moved(world):
    write(world.index, "- a fact\n" * 199)
    assert "Nothing to change" in world.run("maintain")


@pytest.mark.parametrize("holder", ["a-session", None])
def test_a_held_lock_changes_nothing(world, holder):
    world.remember("orphan", listed=False)
    world.run("lock", "acquire", "--reason", "by hand", session=holder)
    before = contents(world.memory)
    assert "Reason: by hand" in world.run("maintain", status=1)
    assert contents(world.memory) == before


@pytest.mark.parametrize("lock", ["free", "expired"])
def test_fourteen_at_once_leave_the_same_folder_as_one(world, lock):
    plant(world)
    original = shutil.copytree(world.memory, world.root / "original")
    world.run("maintain")
    expected = contents(world.memory)
    shutil.rmtree(world.config)
    shutil.copytree(original, world.memory)
    if lock == "expired":
        world.run("lock", "acquire", session="gone")
        record = world.memory / ".lock/owner.json"
        write(record, json.dumps({**json.loads(record.read_text()), "renewed": time.time() - 9000}))
    outputs = [process.communicate()[0] for process in [world.spawn("maintain") for _ in range(14)]]
    assert contents(world.memory) == expected
    assert sum("Change 1." in output for output in outputs) == 1
    assert sum("locked by a memkeeper command" in text or "Nothing to change" in text for text in outputs) == 13


def test_all_projects_carries_on_past_a_failure(world):
    write(world.config / "projects/-a-broken-one/memory/.memkeeper.yaml", "dayz: 1")
    world.remember("orphan", listed=False)
    output = world.run("maintain", "--all-projects", status=2)
    assert "[1/2]" in output and "dayz: no such key" in output and world.problems() == []


def test_nothing_doubtful_is_taken_out(world):
    for name in ("api", "db", "project_testing"):
        world.remember(name, name)
    world.remember("incident", "- [[api]] timed out\n- [[db]] failed over\n- [[api]] came back")
    write(world.memory / "bare.md", "Remember:\n- [API](api.md) must never be restarted\n")
    extra = ["[Bare](bare.md)", "[Board](grafana.example.com)", "[Dev](localhost:3000)", "[Disk](/mnt/usb/x.md)"]
    write(
        world.index,
        world.index.read_text() + "".join(f"- {link} — never on Fridays\n" for link in [*extra, "[API](api.md)"]),
    )
    write(world.index, "- [F](feedback_testing.md) — never mock\n  - or stub\n" + world.index.read_text())
    before = contents(world.memory)
    world.run("maintain")
    assert {name: entry for name, entry in contents(world.memory).items() if "_retired" not in name} == before


def test_a_folder_that_shares_only_an_empty_file_with_another_is_left_and_reported(world):
    before = {"src/billing/__init__.py": "", "src/billing/stripe.py": code("stripe")}
    after = dict.fromkeys(before) | {"src/search/__init__.py": "", "src/search/query.py": "print(1)\n"}
    memory = world.story(before, "Stripe code is in `src/billing/`.", after)
    world.run("maintain")
    assert "`src/billing/`" in memory.read_text()
    assert world.problems() == [("path-missing", "src/billing/")]
