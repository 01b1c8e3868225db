"""What counts as a loss, and what `restore` brings back after one."""

import json
import os
import shlex
import shutil

import pytest

from memkeeper.history.apply import up_to_date
from memkeeper.history.losses import deleted_memories
from memkeeper.history.records import blob_of
from memkeeper.history.watch import history_path

from support.world import memory_text, write

LESSONS = "".join(f"- Lesson {number}: something learnt the hard way.\n" for number in range(40))
PARAGRAPH = " ".join(f"Sentence {number} of a long account." for number in range(30))


def look(world):
    """Bring the history up to date, as a checkpoint would."""
    world.run("log")


def next_start(world):
    return (world.hook("checkpoint") or {}).get("systemMessage", "")


def run_offered(world, told):
    world.run("restore", *shlex.split(told.rpartition(" restore ")[2]))


def unlist(world, *names):
    lines = world.index.read_text().splitlines(keepends=True)
    write(world.index, "".join(line for line in lines if not any(f"({name}.md)" in line for name in names)))


def delete(world, *names):
    for name in names:
        (world.memory / f"{name}.md").unlink()


@pytest.fixture
def rules(world):
    names = [f"rule{number}" for number in range(8)]
    for name in names:
        world.remember(name)
    look(world)
    return names


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (LESSONS, "- Lesson 41: the newest."),
        (LESSONS, LESSONS[:200]),
        (PARAGRAPH, "See above."),
        ("".join(f"- no {letter}\n" for letter in "abcdefgh"), "- yes"),
        ("One short fact.", ""),
    ],
    ids=["replaced", "cut short", "one paragraph", "short lines", "emptied"],
)
def test_a_gutted_memory_is_reported_once_and_comes_back(world, before, after):
    path = world.remember("my lessons", before)
    look(world)
    write(path, memory_text("my lessons", after))
    told = next_start(world)
    assert "my lessons.md lost most of its text" in told
    assert next_start(world) == ""
    run_offered(world, told)
    assert path.read_text() == memory_text("my lessons", before)


@pytest.mark.parametrize("edit", ["reworded", "halved", "split", "shortened", "grown back", "renamed and edited"])
def test_ordinary_editing_is_no_loss(world, edit):
    path = world.remember("lessons", LESSONS)
    short = world.remember("short", "A fact that took rather many words to say, all told.")
    look(world)
    if edit == "reworded":
        write(path, path.read_text().replace("Lesson", "Rule"))
    elif edit == "halved":
        write(path, memory_text("lessons", LESSONS[: len(LESSONS) // 2]))
    elif edit == "split":
        write(path, memory_text("lessons", "See [[more]]."))
        world.remember("more", LESSONS)
    elif edit == "shortened":
        write(short, memory_text("short", "A fact."))
    elif edit == "grown back":
        write(path, "")
        look(world)
        write(path, memory_text("lessons", LESSONS))
    else:
        path.unlink()
        write(world.memory / "learnt.md", memory_text("learnt", LESSONS + "- One more."))
    assert next_start(world) == ""


def test_many_gutted_memories_are_all_named(world):
    paths = [world.remember(f"m{number}", LESSONS) for number in range(7)]
    look(world)
    for path in paths:
        write(path, "")
    told = next_start(world)
    assert told.count("--change 1") == 5 and "So did m5.md, m6.md." in told


@pytest.mark.parametrize("order", [("both",), ("file", "line"), ("line", "file")])
@pytest.mark.parametrize("how_many", [1, 3])
def test_forgetting_on_request_raises_no_alarm(world, rules, order, how_many):
    index = world.index.read_text()
    for step in order:
        if step != "line":
            delete(world, *rules[:how_many])
        if step != "file":
            unlist(world, *rules[:how_many])
        look(world)
    assert next_start(world) == ""
    world.run("restore", *rules[:how_many])
    assert world.index.read_text() == index


def test_forgetting_the_only_memory_raises_no_alarm(world):
    world.remember("tabs")
    look(world)
    delete(world, "tabs")
    unlist(world, "tabs")
    assert next_start(world) == ""


@pytest.mark.parametrize("case", ["line stays", "maintain took the line", "four at once", "all there were"])
def test_other_deletions_raise_one(world, rules, case):
    if case == "all there were":
        world.run("retire", *rules[2:], "--reason", "done")
    names = {"four at once": rules[:4], "all there were": rules[:2]}.get(case, rules[:1])
    delete(world, *names)
    if len(names) > 1:
        unlist(world, *names)
    if case == "maintain took the line":
        world.run("maintain")
        assert "rule0" not in world.index.read_text()
    assert "vanished without being retired: rule0.md" in next_start(world)


@pytest.mark.parametrize("tidy", [("maintain",), ("index",)])
@pytest.mark.parametrize("by_name", [False, True])
def test_restore_brings_back_the_lines_that_a_repair_took_out(world, tidy, by_name):
    for name in "abcd":
        world.remember(name, name)
    index = (
        "# Index\n\n- [A](a.md) — mine\n  - note\n\n## Two\n\n- [B](b.md) — own\n  - note\n- [C](c.md)\n- [D](d.md)\n"
    )
    write(world.index, index)
    look(world)
    delete(world, "b", "d")
    look(world)
    world.run(*tidy)
    assert "b.md" not in world.index.read_text()
    world.run("restore", *(("b", "d") if by_name else ("--change", "1")))
    assert world.index.read_text() == index


def test_a_line_whose_memory_is_still_away_stays_out(world, rules):
    delete(world, "rule1", "rule2")
    unlist(world, "rule1", "rule2")
    world.run("restore", "rule2")
    assert "rule2.md" in world.index.read_text() and "rule1.md" not in world.index.read_text()


def test_restore_alone_lists_what_can_be_brought_back(world, rules):
    assert "No memory is retired" in world.run("restore")
    world.run("retire", "rule1", "--reason", "We use [CI]: always")
    delete(world, "rule2")
    (world.memory / "rule3.md").rename(world.memory / "renamed.md")
    listed = json.loads(world.run("restore", "--json"))
    assert [(item["file"], item["change"], item["reason"]) for item in listed] == [
        ("rule1.md", None, "We use [CI]: always."),
        ("rule2.md", 2, ""),
    ]
    shown = world.run("restore")
    assert f"rule1.md  {listed[1]['date']}  retired: We use [CI]" in shown and "removed in change 2" in shown
    with up_to_date(str(world.memory)) as store:
        assert deleted_memories(store) == {"rule2.md"}
    world.run("restore", "rule1", "rule2")
    assert json.loads(world.run("restore", "--json")) == []


@pytest.mark.parametrize("name", ["plan", "plan-2"])
def test_a_memory_comes_back_from_a_retired_folder_that_was_deleted(world, name):
    for text in ("First.", "Second."):
        world.remember(name, text)
        world.run("retire", name, "--reason", "done")
    next(world.memory.glob(f"_retired*/{name}.md")).unlink()
    look(world)
    shutil.rmtree(next(world.memory.glob("_retired*")))
    world.run("restore", name)
    assert (world.memory / f"{name}.md").read_text() == memory_text(name, "Second.")
    assert world.problems() == []


def test_a_version_that_is_missing_from_the_history_hides_no_other_loss(world, rules):
    path = world.remember("lessons", LESSONS)
    look(world)
    blob = blob_of((world.memory / "rule0.md").read_bytes())
    os.unlink(history_path(str(world.memory), "blobs", blob))
    write(world.memory / "rule0.md", memory_text("rule0", "Another thing."))
    write(path, "")
    assert "lessons.md lost most of its text" in next_start(world)


def cut_in_steps(world, path, *counts):
    for number in counts:
        write(path, memory_text("lessons", "".join(LESSONS.splitlines(keepends=True)[:number])))
        look(world)


def test_a_memory_that_is_gutted_in_steps_is_reported_once(world):
    path = world.remember("lessons", LESSONS)
    look(world)
    cut_in_steps(world, path, 15, 5, 3)
    told = next_start(world)
    assert told.count("lessons.md lost most of its text") == 1
    cut_in_steps(world, path, 2)
    assert next_start(world) == ""
    run_offered(world, told)
    assert LESSONS in path.read_text()


def test_a_memory_that_is_split_in_steps_is_no_loss(world):
    path = world.remember("lessons", LESSONS)
    look(world)
    for first, last in ((15, 40), (5, 15)):
        world.remember(f"from-{first}", "".join(LESSONS.splitlines(keepends=True)[first:last]))
        cut_in_steps(world, path, first)
    assert next_start(world) == ""
