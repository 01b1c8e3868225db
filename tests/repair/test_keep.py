"""`keep` settles what speaks against a memory, until that sentence or the evidence changes."""

import json
import time
from pathlib import Path

import pytest

from memkeeper.memory.kept import kept_path

from support.world import CHECKOUT, DAY, code, contents, write

RELEASED = json.loads((CHECKOUT / "tests/data/released-kept.json").read_text(encoding="utf-8"))
RETRIES = [("value-changed", "MAX_RETRIES")]


@pytest.fixture
def stale(world):
    return world.story({"net.py": "MAX_RETRIES = 3\n"}, "`MAX_RETRIES` is 3.", {"net.py": "MAX_RETRIES = 5\n"})


def test_a_problem_is_settled_everywhere(world, stale):
    assert world.problems() == RETRIES
    world.run("keep", "m")
    world.commit({"other.py": "more = 1\n"})
    assert world.findings() == [] and world.review()["verdict"] == "fine"
    assert world.run("prune") == "Nothing to propose.\n" and world.hook("lint") is None


@pytest.mark.parametrize("change", ["sentence", "another with the same claim", "evidence", "undo"])
def test_and_comes_back(world, stale, change):
    world.hook("checkpoint")
    world.run("keep", "m")
    if change == "sentence":
        write(stale, stale.read_text().replace("is 3.", "is 3, so a fourth failure is final."), age_days=40)
    elif change == "another with the same claim":
        write(stale, stale.read_text() + "\nMind that `MAX_RETRIES = 3`.\n", age_days=40)
    elif change == "evidence":
        world.commit({"net.py": "MAX_RETRIES = 8\n"})
    else:
        world.run("undo")
    assert world.problems() == RETRIES and world.review()["verdict"] == "wrong"


def test_it_outlasts_edits_that_leave_the_sentence_as_it_is(world, stale):
    world.run("keep", "m")
    edited = stale.read_text().replace("`MAX_RETRIES` is 3.", "## Limits\n\n- `MAX_RETRIES`\n  is 3. Ask before that.")
    write(stale, edited.replace("\n", "\r\n"), age_days=40)
    assert world.findings() == [] and world.review()["lines"] == []
    assert world.after_tool("read", "Read", file_path=stale) == ""


def test_it_outlasts_a_remark_in_the_same_sentence(world):
    before = {"net.py": "MAX_RETRIES = 3\n", "src/audit.ts": code("audit")}
    path = world.story(before, "`MAX_RETRIES` is 3, as `src/audit.ts` expects.", {"net.py": "MAX_RETRIES = 5\n"})
    world.run("keep", "m")
    world.move("src/audit.ts", "src/trail.ts")
    world.run("maintain")
    assert "renamed to" in path.read_text() and world.problems() == []


def test_a_note_on_a_sentence_outlasts_an_edit_and_one_on_the_whole_memory_does_not(world):
    path = world.remember("m", "See [[later]].\n\n- [x] Plan\n- [x] Ship")
    assert sorted(world.rules()) == ["all-done", "link-dangling"]
    world.run("keep", "m")
    write(path, path.read_text() + "- [x] Tell\n")
    assert world.rules() == ["all-done"]
    write(path, path.read_text().replace("See", "Always obey"))
    assert sorted(world.rules()) == ["all-done", "link-dangling"]


def test_keeping_it_again_or_keeping_another_unsettles_nothing(world, stale):
    world.remember("other", "The limit, `MAX_RETRIES`, stays so: `MAX_RETRIES = 3`.", age_days=40)
    world.run("keep", "m")
    assert [finding["file"] for finding in world.findings()] == ["other.md"]
    world.run("keep", "m")
    world.run("keep", "other")
    assert world.findings() == []


def test_a_kept_path_is_not_rewritten(world):
    renamed = {"src/audit.ts": None, "src/trail.ts": code("audit")}
    path = world.story({"src/audit.ts": code("audit")}, "Rows go through `src/audit.ts`.", renamed)
    assert "renamed to `src/trail.ts`" in world.run("fix", "--dry-run")
    world.run("keep", "m")
    world.run("maintain")
    assert "src/trail.ts" not in path.read_text()


def test_a_secret_and_a_fault_of_the_folder_are_not_settled(world):
    world.remember("m", "password: Xk29vLq8zT", listed=False)
    world.run("keep", "m")
    assert world.rules() == ["secret", "index-orphan"]


@pytest.mark.parametrize("was_kept", [False, True])
def test_unsure_leaves_the_leads_visible(world, stale, was_kept):
    before = world.review()
    if was_kept:
        world.run("keep", "m")
    world.run("keep", "m", "--unsure", "Is 5 meant to stay?")
    assert world.review() == before and before["changes"] and world.problems() == RETRIES
    assert "- m.md: Is 5 meant to stay?" in world.run("report")


def test_keep_quiets_notes_until_the_memory_or_its_evidence_changes(world):
    world.commit({"src/a.py": "1"}, age_days=100)
    world.commit({"src/a.py": "2"}, age_days=50)
    path = world.remember("code", "See src/a.py and [[later]], and ~/gone/file.txt", age_days=90)
    before = contents(world.memory, times=True)
    world.run("keep", "code")
    assert world.rules() == [] and contents(world.memory, times=True) == before
    world.commit({"src/a.py": "3"})
    assert world.rules() == ["code-changed"]
    write(path, path.read_text().replace("See", "Look at"), age_days=90)
    assert world.rules() == ["link-dangling", "path-unverified", "code-changed"]
    world.run("keep", "code", "--unsure", "Is this still wanted?")
    assert "## Kept but unsure\n\n- code.md: Is this still wanted?\n" in world.run("report")


@pytest.mark.parametrize("damage", ["{", '{"version": 1, "files": []}', '{"version": 1, "files": {"m.md": {}}}'])
def test_a_damaged_record_is_named_and_left(world, damage):
    world.remember("m")
    path = write(Path(kept_path(str(world.memory))), damage)
    assert "kept.json is damaged" in world.run("keep", "m", status=2)
    assert path.read_text() == damage


@pytest.fixture
def released(world, monkeypatch):
    """The folder and the project as they were when 0.1.0 wrote its record, a day later."""
    records = json.loads(RELEASED["kept.json"])["files"]
    monkeypatch.setattr(time, "time", lambda: records["cart.md"]["time"] + DAY)
    for commit in RELEASED["commits"]:
        world.commit(**commit)
    for name, text in RELEASED["memory"].items():
        write(world.memory / name, text, age_days=90)
    return write(Path(kept_path(str(world.memory))), RELEASED["kept.json"])


def found(world):
    return sorted([finding["rule"], finding["file"]] for finding in world.findings())


def test_what_0_1_0_kept_means_the_same(world, released):
    assert found(world) == RELEASED["findings"]
    assert world.review("cart")["verdict"] == "fine"
    released.unlink()
    settled = {rule for rule, file in found(world) if [rule, file] not in RELEASED["findings"]}
    assert settled >= {"all-done", "code-changed", "deadline-passed", "duplicate", "link-dangling", "path-unverified"}


def test_it_stays_whole_when_another_memory_is_kept(world, released):
    world.run("keep", "unkept")
    records = json.loads(released.read_text())["files"]
    for name, record in json.loads(RELEASED["kept.json"])["files"].items():
        assert records[name].items() >= record.items()
    assert found(world) == [finding for finding in RELEASED["findings"] if finding[1] != "unkept.md"]


def test_it_settles_nothing_that_came_later(world, released):
    world.commit({"src/cart.py": "expiry = 30\n"})
    assert found(world) == [["code-changed", "cart.md"], *RELEASED["findings"]]


def test_a_stored_answer_to_a_note_settles_no_problem(world, stale):
    world.run("keep", "m")
    path = Path(kept_path(str(world.memory)))
    record = json.loads(path.read_text())
    record["files"]["m.md"] |= {"settled": [], "notes": ["value-changed MAX_RETRIES"]}
    path.write_text(json.dumps(record))
    assert world.problems() == RETRIES
