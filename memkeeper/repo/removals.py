"""Paths that a repository once had, and where their renames lead."""

import os
import time
from collections import Counter, defaultdict
from functools import cached_property
from typing import NamedTuple

from memkeeper.repo.files import Files, PathSet
from memkeeper.repo.git import LOG_WITH_FILES, NoAnswer, commits_with_files, names
from memkeeper.state import cache

_UNCOMMITTED = "uncommitted"
_FOLDER_SAMPLE = 40


class Removal(NamedTuple):
    order: int  # later removals have higher numbers; commit times can tie
    commit: str
    when: float


class Destination(NamedTuple):
    path: str  # empty when nothing is left of it
    certain: bool


class Removals:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.git = files.git
        self._partial: dict[str, dict[str, str]] = {}  # renames that may not hold next time, so are not cached

    @cached_property
    def _cache(self) -> dict[str, dict[str, str]]:
        return cache.load(self.git.root, "renames")

    @cached_property
    def by_path(self) -> dict[str, list[Removal]]:
        """Each file's removals, oldest first."""
        found = defaultdict(list)
        for order, (commit, when, paths) in enumerate([*reversed(self._log()), self._uncommitted()]):
            removal = Removal(order, commit, when)
            for path in paths:
                found[path].append(removal)
        return dict(found)

    @cached_property
    def once_here(self) -> PathSet:
        return PathSet(self.by_path)

    def _log(self) -> list[tuple[str, int, list[str]]]:
        """Deletions need only trees, so this works in a partial clone. Renames are asked for later."""
        if not self.git.head:
            return []
        cached = cache.load(self.git.root, "removals")
        if cached.get("depth") != self.git.depth:
            cached = {}
        log: list[tuple[str, int, list[str]]] = cached.get("log", [])
        if cached.get("head") == self.git.head:
            return log
        grown = cached and self.git.text("merge-base", cached["head"], self.git.head).strip() == cached["head"]
        try:
            span = f"{cached['head']}..{self.git.head}" if grown else self.git.head
            output = self.git.run(*LOG_WITH_FILES, "--diff-filter=D", span, "--")
        except NoAnswer:
            return []
        log = [*commits_with_files(os.fsdecode(output)), *(log if grown else [])]
        cache.save(self.git.root, "removals", {"head": self.git.head, "depth": self.git.depth, "log": log})
        return log

    def _uncommitted(self) -> tuple[str, float, list[str]]:
        diff = ("diff-index", "--cached", "-z", "--name-status", "-M", "--diff-filter=DR", "HEAD", "--")
        staged = self.git.text(*diff)
        self._partial[_UNCOMMITTED] = _moves(staged)
        return _UNCOMMITTED, time.time(), [*self._partial[_UNCOMMITTED], *self.files.deleted]

    def _renames(self, commit: str) -> dict[str, str]:
        if commit in self._partial:
            return self._partial[commit]
        if commit not in self._cache:
            diff = ("diff-tree", "-r", "-z", "--no-commit-id", "--name-status", "--diff-filter=R", "-l5000")
            try:
                self._cache[commit] = _moves(os.fsdecode(self.git.run(*diff, "-M", commit)))
                cache.save(self.git.root, "renames", self._cache)
            except NoAnswer:  # a missing blob; exact renames are found without reading any
                self._partial[commit] = _moves(self.git.text(*diff, "-M100%", commit))
                return self._partial[commit]
        return self._cache[commit]

    def files_under(self, path: str) -> list[str]:
        """The removed file itself, or the removed files of a folder, latest first."""
        if path in self.by_path:
            return [path]
        inside = [file for file in self.by_path if file.startswith(path + "/")]
        return sorted(inside, key=lambda file: -self.by_path[file][-1].order)

    def vanished(self, path: str) -> float:
        return self.by_path[self.files_under(path)[0]][-1].when

    def destination(self, path: str) -> Destination:
        if path in self.by_path:
            ends = [end for removal in self.by_path[path] if (end := self._follow(path, removal))]
            return Destination(ends[-1] if ends else "", len(set(ends)) == 1)
        votes: Counter[str] = Counter()
        for file in self.files_under(path)[:_FOLDER_SAMPLE]:
            if end := self._follow(file, self.by_path[file][-1]):
                # A file may have been renamed as well, so count back by depth.
                votes["/".join(end.split("/")[: -file[len(path) :].count("/")])] += 1
        folder, agreeing = max(votes.items(), key=lambda vote: vote[1], default=("", 0))
        return Destination(folder if agreeing * 2 > votes.total() else "", len(votes) == 1)

    def _follow(self, path: str, removal: Removal) -> str:
        """The end of a chain of renames, if it exists. A later file of the same name is not the same file."""
        while path := self._renames(removal.commit).get(path, ""):
            later = [other for other in self.by_path.get(path, []) if other.order > removal.order]
            if not later:
                return path if path in self.files.present.paths else ""
            removal = later[0]
        return ""


def _moves(name_status: str) -> dict[str, str]:
    """Old path to new path, which is empty for a deletion."""
    fields = iter(names(name_status))
    return {next(fields): next(fields) if status.startswith("R") else "" for status in fields}
