"""Files that a repair has a reason to edit, and must not."""

import pytest

from memkeeper.core.config import load_config
from memkeeper.lint.scope import LintScope
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repair.fix import fix

from support.world import code, contents, write

AUDIT = {"src/audit.ts": code("audit")}
RENAMED = {"src/audit.ts": None, "src/trail.ts": code("audit")}
ROWS = "Rows are in `src/audit.ts`.\n"
MARKERS = "\n<<<<<<< ours\nOne.\n=======\nTwo.\n>>>>>>> theirs\n"
COPY = "{} (Jo's conflicted copy 2026-03-01).md"


def put_in_conflict(path, how):
    if how == "merge markers":
        write(path, path.read_bytes() + MARKERS.encode(), age_days=40)
    else:
        write(path.with_name(COPY.format(path.stem)), path.read_bytes(), age_days=40)


@pytest.mark.parametrize("how", ["merge markers", "a sync service's copy"])
def test_a_memory_in_conflict(world, how):
    world.story(AUDIT, "Fine.", RENAMED)
    world.remember("deploy-rules")
    path = world.remember("both", f"{ROWS}\nSee [[deploy-rulez]].", description="Rows: audit", age_days=40)
    assert "both.md" in world.run("fix", "--dry-run")
    put_in_conflict(path, how)
    before = path.read_bytes()
    world.run("fix", "--unsafe")
    assert path.read_bytes() == before


@pytest.mark.parametrize("how", ["merge markers", "a sync service's copy"])
@pytest.mark.parametrize("lines", ["- [Dead](dead.md) — gone\n", "".join(f"- Fact {n}\n" for n in range(210))], ids=len)
def test_an_index_in_conflict(world, how, lines):
    world.remember("m")
    write(world.index, world.index.read_bytes() + lines.encode())
    assert "Nothing to change" not in world.run("index", "--fit", "--dry-run")
    put_in_conflict(world.index, how)
    before = contents(world.memory)
    world.run("index", "--fit")
    assert contents(world.memory) == before


@pytest.mark.parametrize("why", ["it is not UTF-8", "it lies outside the project"])
def test_an_instruction_file(world, why):
    rule = world.project / "CLAUDE.md"
    write(world.project / ".claude/rules/sound.md", ROWS)
    if why == "it is not UTF-8":
        write(rule, f"{ROWS}\nCafé.\n".encode("cp1252"), age_days=40)
    else:
        rule.symlink_to(write(world.root / "team.md", ROWS, age_days=40))
    world.story(AUDIT, "Fine.", RENAMED)
    before = rule.read_bytes()
    assert str(rule) in [finding["file"] for finding in world.findings(rule="path-moved")]
    assert "sound.md" in world.run("fix", "--instructions")
    assert rule.read_bytes() == before


def test_an_instruction_file_that_is_saved_while_it_is_checked(world):
    world.story({**AUDIT, "CLAUDE.md": ROWS}, "Fine.", RENAMED)
    folder = str(world.memory)
    plan = Plan(Snapshot.read(folder))
    scope = LintScope(plan.snapshot, str(world.project), load_config(folder))
    scope.judge.on_progress = lambda *_: write(world.project / "CLAUDE.md", f"Ask first.\n{ROWS}")
    fix(plan, scope, instructions=True)
    assert plan.changes == {}


def test_the_line_of_a_deleted_memory_in_a_list_that_may_be_no_index(world):
    for name in ("build", "check"):
        world.remember(name, name, listed=False)
    steps = "".join(f"- [{name}]({name}.md) — never skip it\n" for name in ("build", "check"))
    path = write(world.remember("release"), steps)
    world.hook("checkpoint")
    (world.memory / "check.md").unlink()
    assert ("index-broken-link", "check.md") in world.problems()
    world.run("maintain")
    assert path.read_text(encoding="utf-8") == steps


def test_an_entry_that_also_lists_a_memory_that_stays(world):
    for name in ("deploy", "tax"):
        world.remember(name, name, listed=False)
    write(world.index, "- [Deploy](deploy.md) and [Tax](tax.md) — both need Priya\n")
    world.run("retire", "deploy", "--reason", "over")
    assert world.index.read_text(encoding="utf-8") == "- Deploy (retired) and [Tax](tax.md) — both need Priya\n"


def test_a_memory_that_a_link_in_the_folder_leads_to(world):
    world.remember("real")
    (world.memory / "alias.md").symlink_to("real.md")
    assert "alias.md is a link" in world.run("retire", "real.md", "--reason", "over", status=1)
    assert (world.memory / "alias.md").exists()
