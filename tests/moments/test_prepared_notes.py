"""The start prepares the notes for a Read. They are the same as the judge's, and never outlive their basis."""

import pytest

from support.planted import plant
from support.world import code, git, write


def test_a_prepared_note_is_what_the_judge_would_say(world, session):
    plant(world, 45)
    memories = [world.memory / name for name in sorted({finding["file"] for finding in world.findings()})][:14]
    judged = [session.other().read(path) for path in memories]
    session.start()
    assert [session.read(path) for path in memories] == judged and any(judged) and not all(judged)


MENDS = {
    "the memory": lambda world, path: write(path, path.read_text().replace("audit.ts", "trail.ts"), age_days=40),
    "a commit": lambda world, path: world.move("src/trail.ts", "src/audit.ts"),
    "a file": lambda world, path: world.change({"src/audit.ts": code("audit")}),
    "keep": lambda world, path: world.run("keep", path.name),
    "its config": lambda world, path: write(world.memory / ".memkeeper.yaml", "ignore:\n- file: auditing.md\n"),
    "the user's config": lambda world, path: write(world.config / "memkeeper/config.yaml", "hooks: {read: false}\n"),
}


@pytest.mark.parametrize("mend", MENDS.values(), ids=MENDS)
def test_it_is_dropped_when_something_changes(world, session, stale, mend):
    session.start()
    assert "src/trail.ts" in session.other().read(stale)
    mend(world, stale)
    assert session.read(stale) == ""


def test_a_memory_that_was_sound_at_the_start_is_judged_anew(world, session, sound):
    session.start()
    world.change({"src/audit.ts": None})
    assert "`src/audit.ts` is gone" in session.read(sound)


def test_a_path_outside_the_project_is_looked_at_again(world, session, sound):
    tool = write(world.home / "bin/deploy.sh", "")
    memory = world.remember("deploys", "Deploy with `~/bin/deploy.sh`.", age_days=40)
    session.stop()
    tool.unlink()
    session.start()
    assert "deploy.sh" in session.other().read(memory)
    write(tool, "")
    assert session.read(memory) == ""


def test_one_worktrees_notes_are_not_anothers(world, session, sound):
    tree = world.root / "tree"
    world.git("worktree", "add", "-b", "rename", tree)
    git(tree, "mv", "src/audit.ts", "src/trail.ts")
    in_tree = session.other(cwd=str(tree))
    in_tree.start()
    assert session.read(sound) == "" and "src/trail.ts" in in_tree.read(sound)
