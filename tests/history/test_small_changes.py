"""Each tool call is a change of its own. What a turn did is still judged, and undone, as a whole."""

import json
import shlex
import shutil
import time

import pytest

from memkeeper.history.apply import up_to_date

from support.world import DAY, contents, memory_text, write

LESSONS = "".join(f"- Lesson {number}: something learnt the hard way.\n" for number in range(40))


class Session:
    """Records after each step, as the hooks do after each call."""

    def __init__(self, world):
        self.world = world

    def save(self, name, text):
        write(self.world.memory / name, text)
        self._record()

    def delete(self, name):
        (self.world.memory / f"{name}.md").unlink()
        self._record()

    def list(self, name):
        self.save("MEMORY.md", self.world.index.read_text() + f"- [{name}]({name}.md) - new\n")

    def unlist(self, name):
        lines = self.world.index.read_text().splitlines(keepends=True)
        self.save("MEMORY.md", "".join(line for line in lines if f"({name}.md)" not in line))

    def _record(self):
        with up_to_date(str(self.world.memory)):
            pass

    def end_turn(self):
        assert self.world.hook("checkpoint", "Stop") is None

    def next_start(self):
        self.end_turn()
        return (self.world.hook("checkpoint") or {}).get("systemMessage", "")


@pytest.fixture
def session(world):
    for number in range(12):
        world.remember(f"rule{number}", f"Rule {number}.")
    world.run("log")
    return Session(world)


def vanished(world):
    return json.loads(world.run("status", "--json"))["vanished"]


@pytest.mark.parametrize("order", [("delete", "unlist"), ("unlist", "delete")])
def test_forgetting_on_request_takes_several_calls(world, session, order):
    for step in order:
        for name in ("rule0", "rule1", "rule2"):
            getattr(session, step)(name)
        session.save("rule9.md", f"Unrelated, after {step}.")
    assert vanished(world) == []
    assert session.next_start() == ""


def test_what_is_forgotten_in_separate_turns_does_not_add_up(session):
    for number in range(8):
        session.delete(f"rule{number}")
        session.unlist(f"rule{number}")
        session.end_turn()
    assert session.next_start() == ""


@pytest.mark.parametrize(("steps", "told"), [(("delete", "unlist"), "7 memories vanished"), (("unlist",), "lines (7)")])
def test_a_sweep_made_one_call_at_a_time_is_a_loss(world, session, steps, told):
    before = contents(world.memory)
    for number in range(7):
        for step in steps:
            getattr(session, step)(f"rule{number}")
    notice = session.next_start()
    assert told in notice
    world.run("restore", *shlex.split(notice.rpartition(" restore ")[2]))
    assert contents(world.memory) == before


def test_a_line_that_was_put_back_excuses_no_deletion(session):
    session.unlist("rule0")
    session.list("rule0")
    session.delete("rule0")
    assert "1 memory vanished" in session.next_start()


def test_text_that_was_copied_out_in_an_earlier_call_is_no_loss(session):
    session.save("lessons.md", LESSONS)
    session.save("more.md", memory_text("more", LESSONS))
    session.save("lessons.md", "See [[more]].")
    assert session.next_start() == ""


def test_status_shows_a_memory_that_vanished_until_it_is_back(world, session, monkeypatch):
    assert "Vanished" not in world.run("status")
    for name in ("rule0", "rule1"):
        (world.memory / f"{name}.md").unlink()
    assert "Vanished  rule0.md, rule1.md" in world.run("status")
    session.next_start()
    world.run("restore", "rule0")
    assert vanished(world) == ["rule1.md"]
    in_a_month = time.time() + 31 * DAY
    monkeypatch.setattr("time.time", lambda: in_a_month)
    assert vanished(world) == []


def test_status_shows_a_folder_that_vanished(world, session):
    shutil.rmtree(world.memory)
    assert len(vanished(world)) == 12


@pytest.mark.parametrize("order", [("file", "line"), ("line", "file")])
def test_a_bare_undo_takes_a_memory_and_its_line_together(world, session, order):
    states = []
    for name in ("one", "two"):
        states.append(contents(world.memory))
        for step in order:
            session.list(name) if step == "line" else session.save(f"{name}.md", memory_text(name, "New."))
    states.append(contents(world.memory))
    for step in order:
        session.unlist("rule3") if step == "line" else session.delete("rule3")
    assert "rule3.md" in world.run("undo", "--dry-run")
    for state in reversed(states):
        world.run("undo")
        assert contents(world.memory) == state


def test_a_bare_undo_of_an_index_line_leaves_the_memory_that_another_session_saved(world, session):
    memory = write(world.memory / "one.md", memory_text("one", "New."))
    world.after_tool("save", "Write", file_path=memory, session="a")
    write(world.index, world.index.read_text() + "- [one](one.md) - new\n")
    world.after_tool("save", "Edit", file_path=world.index, session="b")
    world.run("undo", session="b")
    assert memory.exists() and "one.md" not in world.index.read_text()


def test_a_bare_undo_takes_no_change_that_does_not_belong_with_the_latest(world, session):
    session.save("one.md", "First.")
    session.save("two.md", "Second.")
    world.run("undo")
    assert (world.memory / "one.md").exists()
    session.delete("one")
    world.run("undo")
    assert (world.memory / "one.md").exists()
    world.run("index")
    world.run("undo")
    assert (world.memory / "one.md").exists()
