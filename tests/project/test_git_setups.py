"""The same answers whatever the remote is called, however refs are stored, and whatever bytes a path has."""

import os
import subprocess

import pytest

from memkeeper.project.branches import main_branch, uncommitted
from memkeeper.project.git import Git
from memkeeper.project.recent import recent_changes

from support.world import code, git

UNMERGED = "The work is on branch `{}`, not merged yet."


def clone_as(world, remote, default="main"):
    """The project is a clone of a server that has two branches of work."""
    world.commit({"README.md": "# Shop\n"}, age_days=70)
    world.git("branch", "--move", default)
    for name in ("refunds", "coupons"):
        world.git("switch", "-c", f"feat/{name}", default)
        world.commit({f"{name}.py": "a = 1\n"}, age_days=60)
    world.git("switch", default)
    server = world.project.rename(world.root / "server")
    git(world.root, "clone", "--origin", remote, server, world.project)
    return server


@pytest.mark.parametrize(("default", "prefix"), [("main", ""), ("develop", ""), ("main", "upstream/")])
def test_a_merge_is_seen_on_a_remote_of_any_name(world, default, prefix):
    server = clone_as(world, "upstream", default)
    world.git("branch", "spare")
    for name in ("refunds", "coupons"):
        world.remember(name, UNMERGED.format(f"{prefix}feat/{name}"), age_days=40)
    git(server, "merge", "--no-ff", "feat/refunds", "-m", "Add refunds")
    world.git("pull", "--ff-only")
    assert world.problems() == [("branch-merged", f"{prefix}feat/refunds")]
    assert main_branch(Git(str(world.project))) == default


def test_a_merge_in_a_colleagues_fork_has_not_landed(world):
    server = clone_as(world, "upstream")
    fork = world.root / "fork"
    git(world.root, "clone", server, fork)
    git(fork, "merge", "--no-ff", "origin/feat/refunds")
    world.git("remote", "add", "--fetch", "colleague", fork)
    world.git("switch", "--detach", "colleague/main")
    world.remember("m", UNMERGED.format("feat/refunds"), age_days=40)
    assert world.problems() == []


def test_the_project_goes_by_its_name_on_any_remote(world):
    world.commit()
    world.git("remote", "add", "upstream", "git@example.invalid:team/Storefront.git")
    assert Git(str(world.project)).remote_names() == {"storefront"}


@pytest.fixture(params=["files", "reftable"])
def repository(world, request):
    if request.param == "reftable":
        done = subprocess.run(
            ["git", "init", "--ref-format=reftable", "-b", "main", world.project], capture_output=True
        )
        if done.returncode:
            pytest.skip("reftable needs git 2.45 or later")
    world.commit({"a.ts": code("a")}, age_days=3)
    return lambda: Git(str(world.project))


def test_a_commit_is_told_from_a_checkout(world, repository):
    world.commit({"a.ts": None})
    world.git("switch", "-c", "named")
    assert recent_changes(repository(), 1, 60, with_deletions=False).removed == ["a.ts"]
    world.git("switch", "--detach", "HEAD~")
    world.git("switch", "main")
    assert recent_changes(repository(), 1, 60, with_deletions=False).commits == []


@pytest.mark.parametrize("repository", ["reftable"], indirect=True)
def test_with_a_reftable_git_counts_the_commits(world, repository):
    """The hook sees only that some ref has changed, and passes 1."""
    world.commit({"b.ts": code("b"), "c.ts": code("c")}, age_days=2)
    world.commit({"c.ts": None}, age_days=1)
    world.git("tag", "v1")
    assert recent_changes(repository(), 1, 600, with_deletions=False).commits == []
    world.commit({"a.ts": None})
    world.commit({"b.ts": None})
    assert recent_changes(repository(), 1, 600, with_deletions=False).removed == ["a.ts", "b.ts"]


def test_an_old_commit_is_not_recent(world, repository):
    world.commit({"a.ts": None})
    assert recent_changes(repository(), 1, -60, with_deletions=False).commits == []


def test_an_unfinished_revert_is_seen(world, repository):
    world.commit({"b.ts": code("b")})
    assert not repository().is_in_mid_operation
    world.git("revert", "--no-commit", "HEAD")
    assert repository().is_in_mid_operation


def test_a_path_that_is_not_utf_8_ends_no_check_on_windows(world, monkeypatch):
    world.story({"src/audit.ts": code("audit")}, "Rows are in `src/audit.ts`.")
    entry = b"100644 " + world.git("rev-parse", "HEAD:README.md").encode() + b"\tcaf\xe9.py\0"
    world.move("src/audit.ts", "src/trail.ts", commit=False)
    subprocess.run(["git", "update-index", "-z", "--index-info"], input=entry, cwd=world.project, check=True)
    world.git("commit", "-m", "Add a file from an old system")
    as_on_windows = lambda name: name.decode("utf-8", "surrogatepass") if isinstance(name, bytes) else name  # noqa: E731
    monkeypatch.setattr(os, "fsdecode", as_on_windows)
    assert world.problems() == [("path-moved", "src/audit.ts")]
    assert uncommitted(Git(str(world.project))) == {"caf\udce9.py": "deleted"}
