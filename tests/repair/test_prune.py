"""`prune` proposes, with the evidence, and the person decides."""

import json
import shlex
import sys

import pytest

from support.planted import plant
from support.world import code, contents, write

AUDIT = {"src/audit.ts": code("audit")}
GONE = {"src/audit.ts": None}
ROWS = "Audit rows are written in `src/audit.ts`."
RULE = "Always run the database migrations before you start the web workers."
LESSONS = "".join(f"\n- Lesson {number}: something that was learnt the hard way." for number in range(20))


def proposed(world):
    return [(one["action"], one["file"], one["into"]) for one in json.loads(world.run("prune", "--json"))]


def editor(world, statements):
    """A program that does this to `path`, the file that it is given."""
    script = write(world.root / "editor.py", f"import pathlib, sys\npath = pathlib.Path(sys.argv[1])\n{statements}\n")
    return {"VISUAL": shlex.join([sys.executable, str(script)])}


def test_it_only_lists_when_nobody_can_answer(world):
    plant(world, 40)
    before = contents(world.memory)
    listing = world.run("prune")
    assert "retire checkout-migration.md: all 3 tasks are done" in listing and "nearly the same as" in listing
    assert contents(world.memory) == before


@pytest.mark.parametrize("rest", ["", LESSONS], ids=["short", "long"])
def test_one_dead_name_is_a_line_to_edit_and_no_reason_to_retire(world, rest):
    world.story(AUDIT, ROWS + rest, GONE)
    (proposal,) = json.loads(world.run("prune", "--json"))
    assert (proposal["action"], proposal["lines"]) == ("edit", [8])
    assert proposal["evidence"][0].startswith(f"line 8: src/audit.ts is gone since {world.git('rev-parse', '@')[:7]}")


@pytest.mark.parametrize(("rest", "action"), [("", "retire"), (LESSONS, "edit")], ids=["short", "long"])
def test_a_passed_deadline_retires_only_a_short_memory(world, rest, action):
    world.remember("m", f"Merge freeze until 2020-11-30.\n{rest}")
    assert proposed(world) == [(action, "m.md", "")]


def test_two_reasons_to_edit_make_one_proposal(world):
    world.story(AUDIT, f"{ROWS}\n\nMerge freeze until 2020-11-30.\n{LESSONS}", GONE)
    (proposal,) = json.loads(world.run("prune", "--json"))
    assert proposal["lines"] == [8, 10] and len(proposal["evidence"]) == 2


def test_age_is_no_evidence(world):
    world.remember("m", age_days=900)
    assert world.rules() == ["old"] and world.run("prune") == "Nothing to propose.\n"


def test_when_git_cannot_answer_it_says_so(world):
    world.story(AUDIT, ROWS, GONE)
    write(world.project / ".git/index", "x")
    assert "git failed" in world.run("prune")


@pytest.mark.parametrize(
    "memories",
    [
        {"rule-copy": {"age_days": 30}, "rule": {}},
        {"rule-2": {"age_days": 30}, "rule": {"listed": False}},
        {"a": {"age_days": 30, "listed": False}, "rule": {}},
        {"a": {}, "rule": {"age_days": 30}},
        {"z": {}, "rule": {"age_days": 30}},
        {"rule": {}, "a": {}},
    ],
    ids=["named as a copy", "numbered", "not listed", "younger", "younger, sorts last", "listed later"],
)
def test_a_merge_keeps_the_original_and_not_its_copy(world, memories):
    for name, options in memories.items():
        world.remember(name, RULE, **options)
    (copy,) = memories.keys() - {"rule"}
    assert proposed(world) == [("merge", f"{copy}.md", "rule.md")]


def test_likeness_alone_is_no_reason_to_merge(world):
    world.remember("rule", RULE)
    world.remember("correction", RULE.replace("Always", "Never"))
    assert proposed(world) == [("edit", "correction.md", "")]
    assert "nearly the same as rule.md, and may contradict it" in world.run("prune")


def test_a_merge_at_a_terminal(world, terminal):
    world.remember("rule", RULE)
    world.remember("rule-copy", f"{RULE}\n\nThey crashed twice.")
    assert "[m]erge, [e]dit, [r]etire" in terminal("prune", typed="m\n")
    assert "They crashed twice." in (world.memory / "rule.md").read_text()
    assert not (world.memory / "rule-copy.md").exists()


def test_the_other_answers(world, terminal):
    for name in "abcdef":
        world.remember(name, f"- [x] {name}\n- [x] {name}")
    screen = terminal("prune", typed="what\nr\nkeep\nu\nask Finance\n\nq\n")
    assert "[5/6]" in screen and "[6/6]" not in screen
    report = world.run("report")
    assert "- a.md: all 2 tasks are done." in report and "- c.md: ask Finance" in report
    assert [finding["file"] for finding in world.findings()] == ["c.md", "d.md", "e.md", "f.md"]
    assert [file for _, file, _ in proposed(world)] == ["d.md", "e.md", "f.md"]  # c.md waits for Finance


@pytest.mark.parametrize("answer", ["keep", "retire"])
def test_what_an_answer_has_settled_is_not_asked_again(world, terminal, answer):
    world.story(AUDIT, f"{ROWS}\n\n- [x] One\n- [x] Two", GONE)
    assert [action for action, _, _ in proposed(world)] == ["edit", "retire"]
    screen = terminal("prune", typed=f"{answer}\n")
    assert "[1/2]" in screen and "[2/2]" not in screen


def test_the_first_offer_is_to_edit_the_line_and_the_edit_can_be_undone(world, terminal):
    path = world.story(AUDIT, ROWS + LESSONS, GONE)
    before = write(path, path.read_text().replace("\n", "\r\n"), age_days=40).read_bytes()
    mending = editor(world, "path.write_bytes(path.read_bytes().replace(b'`src/audit.ts`', b'the database'))")
    screen = terminal("prune", typed="e\n", **mending)
    assert f'"Move on")\n     8 | {ROWS}\n[e]dit, [r]etire, ' in screen
    assert path.read_bytes() == before.replace(b"`src/audit.ts`", b"the database")
    world.run("undo", 1)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("statements", "flags", "status", "message"),
    [
        ("pass", [], 0, "It was left as it is."),
        ("path.touch()", [], 0, "It was left as it is."),
        ("path.write_text('\\n')", [], 0, "It was left as it is."),
        ("path.write_text('Half'); sys.exit(1)", [], 0, "Editing failed. It was left as it is"),
        ("path.write_bytes(b'caf\\xe9')", [], 2, "is not UTF-8"),
        ("path.write_text('New.')", ["--dry-run"], 0, "+New."),
    ],
    ids=["closed", "saved unchanged", "emptied", "failed", "another encoding", "dry run"],
)
def test_an_edit_that_changes_nothing(world, terminal, statements, flags, status, message):
    world.story(AUDIT, ROWS, GONE)
    before = contents(world.memory)
    assert message in terminal("prune", *flags, typed="e\n", status=status, **editor(world, statements))
    assert contents(world.memory) == before


def test_a_save_made_while_the_editor_was_open_is_kept_and_the_edit_is_shown(world, terminal):
    path = world.story(AUDIT, ROWS, GONE)
    racing = editor(world, f"pathlib.Path({str(path)!r}).write_text('Theirs.'); path.write_text('Mine.')")
    assert "Yours was:\nMine." in terminal("prune", typed="e\n", status=1, **racing)
    assert path.read_text() == "Theirs."


def test_the_index_is_never_offered_for_retirement(world, terminal):
    world.commit(AUDIT, age_days=70)
    write(world.index, ROWS, age_days=40)
    world.commit(GONE)
    assert "[e]dit, [k]eep, [u]nsure" in terminal("prune", typed="q\n")
