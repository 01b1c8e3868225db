import re
from pathlib import Path

import pytest

from support.world import write


@pytest.fixture
def on_a_branch(world):
    world.commit({"src/a.py": "code", "src/b.py": "more"})
    world.git("switch", "-c", "feature/export")


def test_new_takes_its_state_from_git_and_stays_out_of_it(world, on_a_branch):
    world.commit({"src/c.py": ""})
    write(world.project / "src/a.py", "changed")
    write(world.project / "new file.txt", "")
    status = world.git("status", "--porcelain")
    world.run("handoff", "new", cwd=world.project / "src")
    text = (world.project / "HANDOFF.md").read_text()
    assert re.findall("## (.*)", text) == ["Goal", "State", "Done", "Tried and failed", "Decisions", "Next"]
    assert (
        f"Branch: `feature/export`\n- Commit: `{world.git('rev-parse', '--short=12', 'HEAD')}` (1 commit ahead" in text
    )
    assert "`src/a.py` (modified), `new file.txt` (new)" in text
    assert world.git("status", "--porcelain") == status
    write(world.project / "HANDOFF.md", text + "Ship it.")
    told = world.told("handoff")
    assert "Ship it." in told and "Changed since" not in told


def test_the_replaced_and_the_finished_are_kept(world):
    for command in ("new", "done"):
        write(world.project / "HANDOFF.md", f"before {command}")
        world.run("handoff", command, "--dry-run")
        copy = re.search("kept at (.*)", world.run("handoff", command))[1]
        assert Path(copy).read_text() == f"before {command}"
    assert world.hook("handoff") is None
    world.run("handoff", "done", status=1)


def test_a_link_out_of_the_project_is_not_written_through(world):
    (world.project / "HANDOFF.md").symlink_to(outside := write(world.root / "outside", "mine"))
    world.run("handoff", "new", status=1)
    assert outside.read_text() == "mine"


def test_a_worktree_has_its_own_and_hides_it_too(world, on_a_branch):
    world.git("worktree", "add", world.root / "tree", "main")
    world.run("handoff", "new", cwd=world.root / "tree")
    assert "`main`" in (world.root / "tree/HANDOFF.md").read_text() and not (world.project / "HANDOFF.md").exists()
    assert world.git("-C", world.root / "tree", "status", "--porcelain") == ""


def test_drift(world, on_a_branch):
    world.run("handoff", "new")
    path = world.project / "HANDOFF.md"
    write(path, path.read_text() + "Finish `src/a.py` and src/b.py\n")
    world.git("switch", "main")
    shown = world.run("handoff", "show")
    assert "this checkout is on main" in shown and "merged" not in shown
    world.git("switch", "-")
    world.move("src/a.py", "lib/a.py")
    world.commit({"src/b.py": None})
    world.commit()
    assert "- 3 commits since" in world.told("handoff")
    world.git("switch", "main")
    world.git("merge", "feature/export")
    told = world.told("handoff")
    assert "The work looks merged" in told and "src/a.py has moved to lib/a.py" in told and "src/b.py is gone" in told


def test_one_written_by_hand_drifts_by_its_age(world, on_a_branch):
    write(world.project / "HANDOFF.md", "Branch: --all\nJust words.", age_days=1)
    assert "1 commit since" in world.told("handoff")


@pytest.mark.parametrize(
    "line", ["Branch: `feature/export`", "Current branch: **feature/export**.", "On branch feature/export;"]
)
def test_a_fresh_branch_named_by_hand_has_not_drifted(world, on_a_branch, line):
    write(world.project / "HANDOFF.md", f"{line}\nEdit src/a.py to use cents, not the old floats.", age_days=0.1)
    assert "merged" not in world.run("handoff", "show") and "this checkout" not in world.run("handoff", "show")
    world.git("switch", "main")
    world.move("src/a.py", "lib/a.py")
    shown = world.run("handoff", "show")
    assert "written on branch feature/export;" in shown and "merged" not in shown
    world.git("branch", "-D", "feature/export")
    assert "has moved to lib/a.py" in world.run("handoff", "show")


@pytest.mark.parametrize("branch_is", ["kept", "deleted", "a tag too"])
def test_a_squash_merge_counts_as_merged(world, on_a_branch, branch_is):
    world.commit({"src/a.py": "better code"})
    world.commit({"src/c.py": "new code"})
    world.run("handoff", "new")
    path = world.project / "HANDOFF.md"
    write(path, path.read_text() + "Get it reviewed.\n")
    world.git("switch", "main")
    world.commit({"README.md": "unrelated"})
    assert "merged" not in world.told("handoff")
    world.git("merge", "--squash", "feature/export")
    world.commit()
    if branch_is == "deleted":
        world.git("branch", "-D", "feature/export")
    if branch_is == "a tag too":
        world.git("tag", "feature/export", "main~2")
        world.git("tag", "main", "main~2")
    squash = world.git("rev-parse", "HEAD")[:7]
    assert f"The work looks merged: feature/export came into main with {squash}." in world.told("handoff")


def test_tags_and_git_config_do_not_change_the_outline(world, on_a_branch):
    world.commit({"src/c.py": ""})
    write(world.project / "né w/file.txt", "")
    world.move("src/a.py", "lib/a.py", commit=False)
    plain = world.run("handoff", "new", "--dry-run")
    world.git("tag", "main")
    world.git("tag", "feature/export", "HEAD~1")
    write(world.home / ".gitconfig", "[status]\nshowUntrackedFiles=no\nbranch=true\nrenames=copies\n[core]\nabbrev=4")
    assert world.run("handoff", "new", "--dry-run") == plain
