"""The files that a project has now."""

import os
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from memkeeper.repo.git import LOG_WITH_FILES, Git, NoAnswer, commits_with_files, names

_MAX_BRANCHES = 200
_WALK_LIMIT = 20_000
_NOT_WALKED = {"node_modules", ".venv", "venv", "__pycache__", ".git"}


class PathSet:
    """Files and the folders that hold them, found by the end of their path."""

    def __init__(self, files: Iterable[str]) -> None:
        self.paths: set[str] = set()
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in files:
            while path and path not in self.paths:
                self.paths.add(path)
                parent, _, name = path.rpartition("/")
                self._by_name[name].append(path)
                path = parent

    def ending_with(self, tail: str) -> list[str]:
        same_name = self._by_name.get(tail.rpartition("/")[2], [])
        return [path for path in same_name if path == tail or path.endswith("/" + tail)]


class Files:
    def __init__(self, git: Git) -> None:
        self.git = git
        self.root = git.root

    @cached_property
    def _listing(self) -> list[tuple[str, str]] | None:
        """Each file with git's tag for it, or None when they cannot all be listed."""
        if not self.git.is_repo:
            return _walk(self.root)
        try:
            output = self.git.run("ls-files", "-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard")
        except NoAnswer:
            return None
        return [(entry[0], entry[2:].rstrip("/")) for entry in names(os.fsdecode(output))]

    @property
    def known(self) -> bool:
        return self._listing is not None

    @cached_property
    def deleted(self) -> set[str]:
        """Tracked, and gone from the working tree. A sparse checkout's absent files are not."""
        return {path for tag, path in self._listing or [] if tag == "R"}

    @cached_property
    def tracked(self) -> set[str]:
        return {path for tag, path in self._listing or [] if tag != "?"}

    @cached_property
    def all(self) -> list[str]:
        return [path for _, path in self._listing or [] if path not in self.deleted]

    @cached_property
    def present(self) -> PathSet:
        return PathSet(self.all)

    def ignored(self, paths: Iterable[str]) -> set[str]:
        # "./" keeps a leading colon from being read as pathspec magic. A pattern for folders needs the "/".
        asked = [f"./{path}{end}\0" for path in paths if not self._behind_link(path) for end in ("", "/")]
        if not asked:
            return set()
        output = self.git.text("check-ignore", "-z", "--stdin", "--no-index", stdin=os.fsencode("".join(asked)))
        return {path[2:].rstrip("/") for path in names(output)}

    def _behind_link(self, path: str) -> bool:
        """One such path makes check-ignore give up on them all."""
        whole = os.path.join(self.root, path)
        return os.path.realpath(whole) != os.path.normpath(whole)

    def kept_elsewhere(self, paths: list[str]) -> dict[str, str]:
        """For each path that another worktree or local branch has, where that is."""
        if not paths:
            return {}
        asked = [(branch, path) for branch in self.git.other_branches[:_MAX_BRANCHES] for path in paths]
        questions = os.fsencode("".join(f"{branch}:{path}\n" for branch, path in asked))
        answers = self.git.text("cat-file", "--batch-check=yes", stdin=questions).split("\n") if asked else []
        found = {
            path: "on branch " + branch.removeprefix("refs/heads/")
            for (branch, path), answer in zip(asked, answers, strict=False)
            if answer == "yes"
        }
        for tree in self._other_worktrees():
            found |= {path: f"in the worktree {tree}" for path in paths if os.path.exists(f"{tree}/{path}")}
        return found

    def _other_worktrees(self) -> list[str]:
        if not os.path.isdir(self.git.common_path("worktrees")):
            return []
        lines = self.git.text("worktree", "list", "--porcelain").split("\n")
        trees = [line.removeprefix("worktree ") for line in lines if line.startswith("worktree ")]
        return [tree for tree in trees if os.path.realpath(tree) != self.root]

    def last_changed(self, since: float) -> dict[str, int]:
        """When each file was last changed, for those changed since then. Adding a file is no change."""
        log = self.git.text(*LOG_WITH_FILES, "--diff-filter=M", f"--max-age={max(0, int(since))}", "HEAD", "--")
        return {path: when for _, when, paths in reversed(list(commits_with_files(log))) for path in paths}


def _walk(root: str) -> list[tuple[str, str]] | None:
    found: list[tuple[str, str]] = []
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if name not in _NOT_WALKED]
        prefix = os.path.join(folder, "")[len(os.path.join(root, "")) :].replace(os.sep, "/")
        found += [("?", prefix + name) for name in files + subfolders]
        if len(found) > _WALK_LIMIT:
            return None
    return found
