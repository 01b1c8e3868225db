import shlex

import pytest

from memkeeper.claude.folders import slug

from support.world import contents, memory_text, write


def relocate(world, path):
    old = world.memory
    path.parent.mkdir(exist_ok=True)
    world.project = world.project.rename(path)
    world.memory = world.config / "projects" / slug(str(path)) / "memory"
    world.index = world.memory / "MEMORY.md"
    return old


@pytest.mark.parametrize("evidence", ["first commit", "inode", "name", "named files"])
def test_the_old_folder_is_pointed_out_and_copied_on_request(world, evidence):
    world.remember("deploys", "See src/a.py and src/b.py." * (evidence == "named files"), age_days=5)
    for name in ("src/a.py", "src/b.py"):
        write(world.project / name, "")
    if evidence == "first commit":
        world.commit()
    if evidence in ("first commit", "inode"):
        world.hook("checkpoint")
    old = relocate(world, world.home / "work" / ("shop" if evidence == "name" else "store"))
    before = contents(old, times=True)
    reply = world.hook("lint")
    assert "folder-stranded" in reply["hookSpecificOutput"]["additionalContext"] and not world.memory.exists()
    world.run(*shlex.split(world.findings()[0]["message"].partition("run memkeeper ")[2]))
    assert contents(world.memory, times=True) == contents(old, times=True) == before
    assert world.hook("lint") is None


def test_other_projects_are_not_claimed(world):
    world.commit({"a": "ours"})
    world.remember("deploys")
    world.hook("checkpoint")
    namesake = world.home / "elsewhere/shop"
    namesake.mkdir(parents=True)
    assert world.hook("lint", cwd=str(namesake)) is None  # the old path is still in use
    relocate(world, world.home / "store")
    assert world.hook("lint", cwd=str(namesake)) is None  # a different history


def test_adopting_merges_the_indexes_and_overwrites_nothing(world):
    world.remember("shared", "The same.")
    world.remember("clash", "The old text.")
    world.remember("only-old", "See [[clash]].")
    old_path = world.project
    relocate(world, world.home / "store")
    write(world.index, "# New\n\n")
    world.remember("shared", "The same.")
    world.remember("clash", "A new text.")
    world.run("adopt", old_path)
    assert (world.memory / "clash.md").read_text() == memory_text("clash", "A new text.")
    assert "The old text." in (world.memory / "clash-2.md").read_text()
    assert "[[clash-2]]" in (world.memory / "only-old.md").read_text()
    assert world.findings() == [] and "Nothing to change" in world.run("adopt", old_path)


def test_adopted_lines_keep_their_headings_and_tables(world):
    table = "| a | b |\n|---|---|\n"
    write(world.index, f"# Old\n\nLoose.\n\n## Always\n- migrate\n- test\n\n{table}| 1 | 2 |\n")
    old = relocate(world, world.home / "store")
    write(world.index, ours := f"## Always\n- test\n\n{table}\n## Never\n- migrate\n")
    world.run("adopt", old)
    added = f"\n## From the old folder\n\nLoose.\n\n## Always\n\n- migrate\n\n{table}| 1 | 2 |\n"
    assert world.index.read_text() == ours + added and "Nothing to change" in world.run("adopt", old)
