"""The project, now and in the past: the one way in which claims ask about it.

Each part is worked out when it is first asked for, and any question may raise NoAnswer.
"""

import os
from functools import cached_property

from memkeeper.project.declared import Declared
from memkeeper.project.files import Files
from memkeeper.project.git import LIST_REFS, Git, decoded
from memkeeper.project.log import ON_DISK, Log
from memkeeper.project.moves import Moves
from memkeeper.project.objects import Objects
from memkeeper.project.refs import Refs
from memkeeper.project.stamp import stamp
from memkeeper.project.words import Words
from memkeeper.project.worktrees import checkouts

_MAX_BRANCHES = 50


class Project:
    def __init__(self, root: str, seconds: float) -> None:
        self.root = root
        self.git = Git(root, seconds)
        self.objects = Objects(self.git)
        self.files = Files(self.git, self.objects)
        self.log = Log(self.files)
        self.moves = Moves(self.files, self.log, self.read_version)
        self.words = Words(self.files, self.log, self.objects)
        self.declared = Declared(self.files, self.log, self.objects)
        self.gaps = self.git.gaps
        self.probes: dict[str, bool] = {}  # paths that were looked for on disk, where git's listing does not reach

    @cached_property
    def refs(self) -> Refs:
        listing = self.git.run_once(*LIST_REFS) if self.git.is_repo else b""
        return Refs(self.git, decoded(listing))

    @cached_property
    def _other_worktrees(self) -> list[str]:
        return checkouts(self.git)[1:]

    def read_version(self, path: str, blob: str) -> bytes:
        """One side of a touch."""
        if blob == ON_DISK:
            return self.files.read(path)
        return self.objects.read(blob, path) if blob else b""

    def probe(self, path: str) -> bool:
        """Whether anything is at this absolute path."""
        if path not in self.probes:
            self.probes[path] = os.path.lexists(path)
        return self.probes[path]

    def is_elsewhere(self, path: str) -> bool:
        """Whether an unmerged branch or another worktree has a path that this checkout never had."""
        tips = dict.fromkeys([*self.refs.default_tips, *self.refs.local_tips.values()])
        unmerged = [tip for tip in tips if not self.log.find(tip)][:_MAX_BRANCHES]
        if any(self.objects.has_path(tip, path) for tip in unmerged):
            return True
        return any(self.probe(os.path.join(tree, path)) for tree in self._other_worktrees)

    def stamp(self) -> tuple[object, ...]:
        return stamp(self.git)
