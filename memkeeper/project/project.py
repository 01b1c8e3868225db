"""The project, now and in the past: the one way in which claims ask about it.

Each part is worked out when it is first asked for, and any question may raise NoAnswer.
"""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from memkeeper.project.files import Files
from memkeeper.project.git import Gap, Git
from memkeeper.project.objects import Objects
from memkeeper.project.refs import Refs

if TYPE_CHECKING:  # a run that finds its answers cached never needs the past
    from memkeeper.project.declared import Declared
    from memkeeper.project.log import Log
    from memkeeper.project.moves import Moves
    from memkeeper.project.subjects import Subjects
    from memkeeper.project.words import Words

_MAX_BRANCHES = 50


class Project:
    def __init__(self, root: str, seconds: float) -> None:
        self.root = root
        self.git = Git(root, seconds)
        self.objects = Objects(self.git)
        self.files = Files(self.git, self.objects)
        self.refs = Refs(self.git)
        self.gaps: list[Gap] = []
        self.probes: dict[str, bool] = {}  # paths that were looked for on disk, where git's listing does not reach

    @cached_property
    def log(self) -> "Log":
        from memkeeper.project.log import Log

        return Log(self.files)

    @cached_property
    def moves(self) -> "Moves":
        from memkeeper.project.moves import Moves

        return Moves(self.files, self.log, self.read_version, self.gaps)

    @cached_property
    def words(self) -> "Words":
        from memkeeper.project.words import Words

        return Words(self.files, self.log, self.objects)

    @cached_property
    def declared(self) -> "Declared":
        from memkeeper.project.declared import Declared

        return Declared(self.files, self.log, self.objects)

    @cached_property
    def subjects(self) -> "Subjects":
        from memkeeper.project.subjects import Subjects

        return Subjects(self.log.commits)

    def read_version(self, path: str, blob: str) -> bytes:
        """One side of a touch."""
        from memkeeper.project.log import ON_DISK

        if blob == ON_DISK:
            return self.files.read(path)
        return self.objects.read(blob) if blob else b""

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
        return any(self.probe(os.path.join(tree, path)) for tree in self.refs.other_worktrees)

    def stamp(self) -> tuple[object, ...]:
        """While this and the probes stay the same, so does every answer. For a project with git only."""
        git = self.git
        return (
            git.verified_head(),
            git.depth,
            git.last_fetch,
            git.is_in_mid_operation,
            self.refs.listing,
            self.files.stamp(),
        )
