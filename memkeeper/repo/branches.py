"""Where a checkout stands: its branch, and how commits relate."""

import os

from memkeeper.repo.git import Git, NoAnswer, names


def current_branch(git: Git) -> str:
    """Empty on a detached HEAD."""
    return git.text("symbolic-ref", "--quiet", "HEAD").strip().removeprefix("refs/heads/")


def main_branch(git: Git) -> str:
    remote = git.text("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD").strip()
    local = (name for name in (remote.removeprefix("origin/"), "main", "master", "trunk") if name)
    return next((name for name in local if commit_of(git, f"refs/heads/{name}")), remote)


def commit_of(git: Git, name: str) -> str:
    """The name goes in on standard input, where it cannot be taken for an option."""
    answer = git.text("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=os.fsencode(name) + b"\n")
    kind, _, commit = answer.strip().partition(" ")
    return commit if kind == "commit" and commit.isalnum() and len(commit) >= 40 else ""


def has_moved(git: Git, branch: str) -> bool:
    """Whether an existing branch has been anywhere but where it was made."""
    return len(set(git.text("rev-list", "--walk-reflogs", f"refs/heads/{branch}", "--").split())) > 1


def commits_between(git: Git, old: str, new: str) -> int | None:
    """How many commits `new` has that `old` lacks. Both are commit ids."""
    answer = git.text("rev-list", "--count", f"{old}..{new}", "--") if old else ""
    return int(answer) if answer else None


def uncommitted(git: Git) -> dict[str, str] | None:
    """Each changed path, with how it changed. None when git gives no answer."""
    try:
        status = os.fsdecode(git.run("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"))
    except NoAnswer:
        return None
    kinds = {"?": "new", "A": "new", "D": "deleted"}
    return {entry[3:]: kinds.get(entry[1]) or kinds.get(entry[0], "modified") for entry in names(status)}
