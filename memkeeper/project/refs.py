"""The repository's branches and worktrees, read once."""

import os
from functools import cached_property

from memkeeper.project.git import Git

_LOCAL = "refs/heads/"
_ORIGIN = "refs/remotes/origin/"
_USUAL_DEFAULTS = ("main", "master", "trunk")


class Refs:
    def __init__(self, git: Git) -> None:
        self._git = git

    @cached_property
    def listing(self) -> bytes:
        """Changes whenever any branch moves."""
        return self._git.run("for-each-ref", "--format=%(refname) %(objectname) %(symref)", _LOCAL, "refs/remotes/")

    @cached_property
    def _rows(self) -> list[list[str]]:
        return [line.split(" ") for line in os.fsdecode(self.listing).split("\n") if line]

    @cached_property
    def tips(self) -> dict[str, str]:
        """By full name, since git prefers a tag to a branch of the same short name."""
        return {name: commit for name, commit, _ in self._rows}

    @cached_property
    def local_tips(self) -> dict[str, str]:
        return {name.removeprefix(_LOCAL): tip for name, tip in self.tips.items() if name.startswith(_LOCAL)}

    def has_branch(self, name: str) -> bool:
        return _LOCAL + name in self.tips or _ORIGIN + name in self.tips

    @cached_property
    def default_branch(self) -> str:
        """Empty when nothing tells which branch that is."""
        of_origin = [target.removeprefix(_ORIGIN) for name, _, target in self._rows if name == f"{_ORIGIN}HEAD"]
        for name in (*of_origin, *_USUAL_DEFAULTS):
            if self.has_branch(name):
                return name
        if len(self.local_tips) == 1:
            return next(iter(self.local_tips))
        return ""

    @cached_property
    def default_tips(self) -> list[str]:
        """The default branch's last commit, here and on origin. Either may be ahead of the other."""
        names = (_LOCAL + self.default_branch, _ORIGIN + self.default_branch)
        return list(dict.fromkeys(self.tips[name] for name in names if name in self.tips))

    @cached_property
    def _unlanded(self) -> set[str]:
        head = self._git.verified_head()
        if head in self.default_tips:
            return set()
        return set(self._git.run("rev-list", head, "--not", *self.default_tips, "--").decode().split())

    def has_landed(self, commit: str) -> bool:
        """Whether one of HEAD's commits is on the default branch too."""
        return bool(commit and self.default_tips) and commit not in self._unlanded

    @cached_property
    def other_worktrees(self) -> list[str]:
        if not os.path.isdir(self._git.common_path("worktrees")):
            return []
        lines = os.fsdecode(self._git.run("worktree", "list", "--porcelain")).split("\n")
        trees = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        return [tree for tree in trees if os.path.realpath(tree) != self._git.root]
