"""What an undo does with each file, given what has become of it since."""

import os

import pytest

from memkeeper.core.errors import Refused
from memkeeper.history import swap
from memkeeper.history.apply import up_to_date
from memkeeper.history.records import Record
from memkeeper.history.undo import plan_undo, removed_by, undone
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot

from support.world import write

REFUSED = "refused"
REPORT = "_retired-2026-01-01/REPORT.md"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(swap, "SETTLE_SECONDS", 0)


def become(world, name, text):
    """Each letter is a line. "->x" is a link, and None is no file."""
    path = world.memory / name
    path.unlink(missing_ok=True)
    if text and text.startswith("->"):
        path.symlink_to(text[2:])
    elif text is not None:
        write(path, "\n".join(text))
    with up_to_date(str(world.memory)):
        return path


def undo_of_the_first_change(world):
    plan = Plan(Snapshot.read(str(world.memory)))
    with up_to_date(plan.folder) as store:
        plan_undo(plan, store, store.record(1))
    return plan


@pytest.mark.parametrize(
    ("name", "before", "after", "now", "left"),
    [
        ("a.md", "abc", "aBc", "aBc", "abc"),
        ("a.md", "abc", "aBc", "abc", "abc"),
        ("a.md", "abcd", "aBcd", "aBcDe", "abcDe"),
        ("a.md", "abcd", "abcD", "xAbcD", "xAbcd"),
        ("a.md", "abcd", "aBcd", "abcD", "abcD"),
        ("a.md", "abc", "aBc", "aBC", "abC"),
        ("a.md", "abc", "ac", "acd", "abcd"),
        ("a.md", "abc", "aBc", "aXc", REFUSED),
        ("a.md", "abc", "aBc", None, REFUSED),
        ("a.md", "abc", "aBc", "->x", REFUSED),
        ("a.md", "a", "a x", "->a", REFUSED),
        ("a.md", "->a", "a", "ab", REFUSED),
        ("a.md", "ba", "->a", "ax", REFUSED),
        ("a.md", None, "a", "a", None),
        ("a.md", None, "a", None, None),
        ("a.md", None, "a", "ab", REFUSED),
        ("a.md", "a", None, None, "a"),
        ("a.md", "a", None, "b", REFUSED),
        (REPORT, None, "# a", "# ab", "# b"),
        (REPORT, "#a", "#ab", "#abc", "#ac"),
        (REPORT, "#a", "#ab", None, REFUSED),
        (REPORT, "#a", None, "#b", REFUSED),
        ("notes/REPORT.md", None, "#a", "#ab", REFUSED),
        ("_retired-2026-01-01/a.md", None, "#a", "#ab", REFUSED),
    ],
)
def test_later_work_is_kept_or_the_undo_is_refused(world, name, before, after, now, left):
    for text in (before, after, now):
        become(world, name, text)
    if left == REFUSED:
        with pytest.raises(Refused, match="would overwrite later work"):
            undo_of_the_first_change(world)
        return
    plan = undo_of_the_first_change(world)
    assert plan.undoes == 1 and plan.steps[0].startswith("Undid change 1")
    assert (plan.content(name) and plan.text(name)) == (left and "\n".join(left))


@pytest.mark.skipif(os.name == "nt", reason="modes do not tell there")
@pytest.mark.parametrize(("now", "left"), [(0o640, 0o644), (0o600, 0o600)])
def test_a_mode_is_put_back_unless_it_was_changed_again(world, now, left):
    path = write(world.memory / "a.md", "a")
    for mode in (0o644, 0o640, now):
        path.chmod(mode)
        world.run("log")
    assert undo_of_the_first_change(world).content("a.md").mode == left


@pytest.mark.parametrize(("undoes", "standing_reversed"), [([1], {1}), ([1, 2], {2}), ([1, 2, 3], {1, 3})])
def test_an_undo_that_was_undone_does_not_count(undoes, standing_reversed):
    records = [Record(number, 0, "", "", True, [], other) for number, other in enumerate([None, *undoes], 1)]
    assert undone(records[::-1]) == standing_reversed


def test_a_change_is_undone_once_and_a_bare_undo_goes_further_back(world):
    for text in "abc":
        path = become(world, "a.md", text)
    world.run("undo")
    assert "has been undone already" in world.run("undo", 2, status=1)
    world.run("undo")
    assert path.read_text() == "a" and "nothing to undo" in world.run("undo", status=1)


def test_what_a_plan_removes_leaves_out_moves_blank_lines_and_retired_files(world):
    for name in ("gone.md", "moved.md", "cut.md", "grown.md", "_retired-x/old.md"):
        write(world.memory / name, f"{name}\n\nsecond\n")
    plan = Plan(Snapshot.read(str(world.memory)))
    plan.put("gone.md", None)
    plan.put("_retired-x/old.md", None)
    plan.move("moved.md", "there.md")
    plan.write("cut.md", "second\n")
    plan.write("grown.md", "gone.md\ngrown.md\nsecond\n")
    assert removed_by(plan) == ["gone.md", "1 line of cut.md"]
