"""`review` puts the right memory and the right commits in front of a reader."""

import json

import pytest

from support.world import code, write

AUDIT = {"src/audit.ts": code("audit")}
RENAMED = {"src/audit.ts": None, "src/trail.ts": code("audit")}
UNREAD_AND_ALONE = {"kept": False, "related": []}
ROWS = "Audit rows are written in `src/audit.ts`."


@pytest.fixture
def shop(world):
    """The names and the ages both run against the order of the evidence."""
    world.commit({**AUDIT, "src/cell.ts": code("cell"), "src/net.py": "MAX_RETRIES = 3\n"}, age_days=500)
    world.remember("a-fine", "Prefer short answers.", age_days=400)
    world.remember("b-reworked", "Timed objects are not drawn; see `src/cell.ts`.", age_days=300)
    world.remember("c-one-fault", f"{ROWS}\n\nImport `src/audit.ts`.\n\nTest `src/audit.ts`.", age_days=200)
    world.remember("d-two-faults", f"{ROWS}\n\n`MAX_RETRIES` is 3.", age_days=100)
    world.commit({**RENAMED, "src/net.py": "MAX_RETRIES = 5\n"}, age_days=20, subject="Tidy up")
    world.commit({"src/cell.ts": code("timed")}, age_days=10, subject="Draw timed objects")


def verdicts(world, *arguments, status=1):
    memories = json.loads(world.run("review", *arguments, "--json", status=status))["memories"]
    return [(memory["file"], memory["verdict"]) for memory in memories]


def test_memories_are_ranked_by_evidence_and_the_fine_are_only_counted(world, shop):
    assert verdicts(world) == [("d-two-faults.md", "wrong"), ("c-one-fault.md", "wrong"), ("b-reworked.md", "doubtful")]
    printed = world.run("review", status=1)
    assert "a-fine" not in printed and printed.endswith(": 2 wrong, 1 doubtful, 2 with nothing found against them\n")


def test_a_limit_keeps_the_worst_and_says_how_many_are_left(world, shop):
    assert verdicts(world, "--limit", 1) == [("d-two-faults.md", "wrong")]
    assert "2 more to look at" in world.run("review", "--limit", 1, status=1)
    assert "more to look at" not in world.run("review", "--limit", 3, status=1)
    world.run("review", "--limit", 0, status=2)


def test_a_file_that_is_named_is_always_listed(world, shop):
    named = ["a-fine", "b-reworked.md", world.memory / "a-fine.md", "MEMORY.md"]
    listed = [("b-reworked.md", "doubtful"), ("MEMORY.md", "fine"), ("a-fine.md", "fine")]
    assert verdicts(world, *named, "--limit", 1, status=0) == listed
    assert "Did you mean b-reworked.md?" in world.run("review", "b-rewokred", status=2)


def test_the_json(world):
    world.story({**AUDIT, "src/cell.ts": code("cell")}, f"{ROWS}\n\nCells are built in `src/cell.ts`.", RENAMED)
    moved, day = world.git("log", "-1", "--format=%H %as").split()
    world.commit({"src/cell.ts": code("timed")}, subject="Draw timed objects")
    evidence = f'is now src/trail.ts since {moved[:7]} ({day}, "Move on")'
    line = {"line": 8, "subject": "src/audit.ts", "proven": True, "evidence": evidence}
    change = {"commit": world.git("rev-parse", "HEAD")[:7], "subject": "Draw timed objects", "files": ["src/cell.ts"]}
    assert json.loads(world.run("review", "--json", status=1)) == {
        "folder": str(world.memory),
        "complete": True,
        "incomplete": [],
        "memories": [{"file": "m.md", "verdict": "wrong", "lines": [line], "changes": [change], **UNREAD_AND_ALONE}],
    }
    assert f"m.md: wrong\n  :8   wrong  src/audit.ts  {evidence}\n  since then  " in world.run("review", status=1)


def test_reworked_code_is_a_doubt_with_its_commit_and_never_a_problem(world, shop):
    printed = world.run("review", "b-reworked")
    assert "b-reworked.md: doubtful" in printed and '"Draw timed objects") changed src/cell.ts' in printed
    assert world.problems("--file", "b-reworked") == []


def test_a_folder_that_is_all_memory_md(world):
    world.commit(AUDIT, age_days=70)
    write(world.index, f"# Shop\n\n## Audit\n\n- {ROWS}\n- Prefer short answers.\n", age_days=40)
    assert verdicts(world, status=0) == []
    world.commit(RENAMED)
    assert verdicts(world) == [("MEMORY.md", "wrong")]
    assert [(line["line"], line["subject"]) for line in world.review("MEMORY.md")["lines"]] == [(5, "src/audit.ts")]
    assert world.run("prune").startswith("edit MEMORY.md: line 5: src/audit.ts is now src/trail.ts")
    world.run("keep", "MEMORY.md")
    assert verdicts(world, status=0) == []


def test_a_preference_that_cites_no_code_is_fine_however_busy_the_repository_is(world):
    world.commit({"src/answers.ts": code("answers")}, age_days=500)
    world.remember("m", "Prefer short answers, and ask before a large refactor.", kind="feedback", age_days=400)
    for number in range(5):
        world.commit({"src/answers.ts": code(f"take{number}_")}, subject="Refactor short answers")
    assert world.review() == {"file": "m.md", "verdict": "fine", "lines": [], "changes": [], **UNREAD_AND_ALONE}


@pytest.mark.parametrize(("kind", "verdict"), [("project", "doubtful"), ("feedback", "fine")])
def test_a_rule_outlives_more_of_its_code_than_a_fact(world, kind, verdict):
    world.commit({f"src/{name}.ts": code(name) for name in ("cell", "row", "grid")}, age_days=70)
    world.remember("m", "Keep `src/cell.ts`, `src/row.ts` and `src/grid.ts` small.", kind=kind, age_days=40)
    world.commit({"src/cell.ts": code("timed")})
    assert world.review()["verdict"] == "fine"
    world.commit({"src/row.ts": code("timed")})
    assert world.review()["verdict"] == verdict


def test_progress_is_shown_at_a_terminal_and_wiped(world, shop, terminal):
    progress, _, result = terminal("review", status=1).rpartition("\r")
    assert "Reviewing: 4 of 5" in progress and progress.rpartition("\r")[2].isspace()
    assert result == world.spawn("review").communicate()[0]


@pytest.mark.parametrize("command", ["review", "groups", "lint"])
@pytest.mark.parametrize(
    "data", ["Rows.".encode("utf-16"), b"Rows\0", b"a line\n" * 1_300_000], ids=["UTF-16", "NUL", "large"]
)
def test_a_memory_that_cannot_be_read_leaves_the_check_incomplete(world, command, data):
    world.remember("m")
    world.remember("rows").write_bytes(data)
    assert "Not all was checked: rows.md cannot be read" in world.run(command, status=1)
    assert not json.loads(world.run(command, "--json", status=1))["complete"]
    world.run("review", "m")
    assert "rows.md cannot be read" in world.run("review", "rows", status=2)


def test_groups_names_a_file_whose_end_it_leaves_out(world):
    world.remember("log", "A line of the log.\n\n" * 14_000)
    assert "Not all was checked: log.md" in world.run("groups", status=1)
