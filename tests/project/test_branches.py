import pytest

from memkeeper.project.branches import main_branch, merged_into_default
from memkeeper.project.git import Git

from support.world import contents, git, write

LINES = "".join(f"line {n}\n" for n in range(9))
UNUSUAL_CONFIG = """
[diff]
    noprefix = true
    external = false
    algorithm = patience
    renames = copies
    context = 9
    ignoreSubmodules = all
[core]
    abbrev = 4
    quotePath = false
[log]
    decorate = full
    follow = true
[format]
    pretty = fuller
[patchid]
    verbatim = true
[color]
    diff = always
"""


@pytest.fixture(autouse=True)
def two_commits_on_a_branch(world):
    world.commit({"a.txt": LINES})
    world.git("switch", "-c", "export")
    world.commit({"a.txt": LINES.replace("line 4", "line four")})
    world.commit({"né w.bin": b"\0\xff"})
    world.git("switch", "main")


def merged(world, branch="export", root=None):
    return merged_into_default(Git(str(root or world.project)), branch)


def merge(world, how):
    """Merge, go on working, and return the commit that brought the branch in."""
    if how != "fast-forward":
        world.commit({"a.txt": LINES.replace("line 2", "line two")})
    if how == "squash":
        world.git("merge", "--squash", "refs/heads/export")
        world.commit()
    elif how == "rebase":
        world.git("cherry-pick", "refs/heads/main..refs/heads/export")
    else:
        world.git("merge", "refs/heads/export")
    commit = world.git("rev-parse", "HEAD")
    world.commit({"a.txt": "rewritten since"})
    return commit


WAYS = ["merge", "fast-forward", "squash", "rebase"]


@pytest.mark.parametrize("how", WAYS)
def test_names_the_commit_and_writes_nothing(world, how):
    assert merged(world) == ""
    commit = merge(world, how)
    before = contents(world.project)
    assert merged(world) == commit
    assert contents(world.project) == before


@pytest.mark.parametrize("how", WAYS)
def test_tags_of_the_same_names_and_git_config_change_nothing(world, how):
    commit = merge(world, how)
    world.git("tag", "export", "refs/heads/main")
    world.git("tag", "main", "refs/heads/export~2")
    write(world.home / ".gitconfig", UNUSUAL_CONFIG)
    assert merged(world) == commit


@pytest.mark.parametrize("how", WAYS)
def test_a_branch_that_went_on_is_not_merged(world, how):
    merge(world, how)
    world.git("switch", "export")
    world.commit({"more.txt": "more"})
    assert merged(world) == ""


def test_another_change_to_the_same_files_is_no_squash(world):
    world.commit({"a.txt": LINES.replace("line 4", "line IV"), "né w.bin": b"\0\xff"})
    assert merged(world) == ""


def test_a_branch_with_no_work_is_not_merged(world):
    world.git("branch", "idle")
    world.commit()
    assert merged(world, "idle") == ""
    world.git("switch", "idle")
    world.git("merge", "main")
    assert merged(world, "idle") == ""


@pytest.mark.parametrize("name", ["main", "absent", "export~1", "--all", "", "v1"])
def test_only_another_branch_can_be_merged(world, name):
    merge(world, "merge")
    world.git("tag", "v1", "export")
    assert merged(world, name) == ""


@pytest.mark.parametrize("name", ["export", "origin/export"])
def test_merged_on_origin_and_only_fetched(world, name):
    clone = world.root / "clone"
    world.git("clone", ".", clone)
    commit = merge(world, "squash")
    git(clone, "fetch")
    assert merged(world, name, clone) == commit


def test_a_default_branch_that_was_never_checked_out(world):
    clone = world.root / "clone"
    world.git("clone", "--branch", "export", ".", clone)
    git(clone, "tag", "origin/main")
    assert main_branch(Git(str(clone))) == "origin/main"
