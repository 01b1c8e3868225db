"""A repository's checkouts, and the files that git is told to pass over in them."""

import os

from memkeeper.project.gaps import NoAnswer
from memkeeper.project.git import Git

_WORKTREE = "worktree "


def checkouts(git: Git) -> list[str]:
    """The real path of each worktree that is still on disk, this one first."""
    found = [git.root]
    for line in git.text("worktree", "list", "--porcelain").split("\n"):
        if line.startswith(_WORKTREE):
            found.append(os.path.realpath(line.removeprefix(_WORKTREE)))
    return [path for path in dict.fromkeys(found) if os.path.isdir(path)]


def is_tracked(git: Git, name: str) -> bool:
    return bool(git.text("ls-files", "--", f":(literal){name}"))


def is_ignored(git: Git, name: str) -> bool:
    try:
        git.run("check-ignore", "--quiet", "--", name)
    except NoAnswer:
        return False
    return True


def exclude_file(git: Git) -> str:
    """The list of ignored files that is not committed. Empty outside a repository."""
    path = git.text("rev-parse", "--git-path", "info/exclude").rstrip("\n")
    if not path:
        return ""
    return os.path.join(git.root, path)
