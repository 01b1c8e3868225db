"""Two projects whose paths give the same slug, and so share one memory folder."""

import json
import shutil

import pytest

from support.world import code, contents, write

BEFORE = {"src/audit.ts": code("audit"), "docs/run.md": code("run"), "src/net.py": "MAX_RETRIES = 3\n"}
AFTER = {
    "src/audit.ts": None,
    "src/trail.ts": code("audit"),
    "docs/run.md": None,
    "docs/ops.md": code("run"),
    "src/net.py": "MAX_RETRIES = 5\n",
}


@pytest.fixture
def other(world):
    world.story(BEFORE, "Rows are in `src/audit.ts`.\n\n`MAX_RETRIES` is 3.")
    write(world.index, world.index.read_text() + "- [Runbook](docs/run.md) — drain before a restart\n", age_days=40)
    other = shutil.copytree(world.project, world.home / "My-Projects" / "shop")
    world.commit(AFTER, age_days=10)
    return other


def start_session_in(world, other):
    write(world.memory.parent / "one.jsonl", json.dumps({"cwd": str(other / "src")}) + "\n")


@pytest.mark.parametrize("seen_by", ["the client", "our hook"])
def test_nothing_is_changed_on_one_projects_evidence(world, other, seen_by):
    if seen_by == "the client":
        start_session_in(world, other)
    else:
        world.hook("lint")
        world.hook("lint", session="two", cwd=str(other))
    before = contents(world.memory)
    for command in (["maintain"], ["maintain", "--all-projects"], ["fix", "--unsafe"], ["index"]):
        world.run(*command)
    assert contents(world.memory) == before
    assert world.problems() == [("folder-shared", str(other))]
    assert "another project shares" in world.findings(rule="value-changed")[0]["message"]


def test_a_path_that_neither_project_has_is_a_problem_for_a_reader(world, other):
    start_session_in(world, other)
    (other / "src/audit.ts").unlink()
    (other / "docs/run.md").unlink()
    before = contents(world.memory)
    world.run("maintain")
    world.run("index")
    assert contents(world.memory) == before
    assert {("path-moved", "src/audit.ts"), ("index-broken-link", "docs/run.md")} < set(world.problems())


@pytest.mark.parametrize("why", ["it never had a session", "it is gone"])
def test_a_namesake_that_does_not_use_the_folder_stops_nothing(world, other, why):
    if why == "it is gone":
        world.hook("lint", cwd=str(other))
        other.rename(other.with_name("moved"))
    world.run("maintain")
    assert "(renamed to `src/trail.ts`" in (world.memory / "m.md").read_text()
    assert "folder-shared" not in world.rules()


def test_the_projects_own_instructions_are_still_repaired(world):
    world.story({**BEFORE, "CLAUDE.md": "Rows are in `src/audit.ts`.\n"}, "Fine.")
    start_session_in(world, shutil.copytree(world.project, world.home / "My-Projects" / "shop"))
    world.commit(AFTER, age_days=10)
    world.run("fix", "--instructions")
    assert "`src/audit.ts` (renamed to `src/trail.ts`" in (world.project / "CLAUDE.md").read_text()
