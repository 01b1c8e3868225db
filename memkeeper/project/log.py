"""What happened to each file: HEAD's commits, and after them whatever is not committed yet."""

import time
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from memkeeper.core import cache, utf8
from memkeeper.project.changes import RawChange, changes_of, staged_changes
from memkeeper.project.commit import Commit
from memkeeper.project.files import Files, PathSet
from memkeeper.project.gaps import SHALLOW, Gap, past_limit
from memkeeper.project.quotable import quotable_subject

MAX_COMMITS = 20_000
ON_DISK = "on disk"  # stands for the blob of a file that is edited and not committed
_BATCH = 4000


class Touch(NamedTuple):
    """One commit's change to one file. A blob is empty where there is no file."""

    order: int  # later commits have higher numbers; their times can tie
    commit: Commit
    path: str
    before: str
    after: str


# Id, parents, time, subject and changes: plain tuples, which the cache can hold.
_Row = tuple[str, list[str], int, str, list[RawChange]]


class Log:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._git = files.git
        self._touches: dict[str, list[Touch]] = {}
        self._touches_by_order: dict[int, list[Touch]] = {}

    @cached_property
    def _rows(self) -> list[_Row]:
        """Oldest first, and no commit before its parents."""
        if not self._git.is_repo or not self._git.verified_head():
            return []
        rows = self._committed()
        head = self._git.verified_head()
        return [*rows, ("", [head], int(time.time()), "", self._uncommitted())]

    def _committed(self) -> list[_Row]:
        git = self._git
        cached = cache.load(git.root, "log")
        if cached.get("depth") != git.depth:
            cached = {"rows": []}
        rows: list[_Row] = cached["rows"]
        if cached.get("head") == git.verified_head():
            return rows
        known = {row[0]: row[4] for row in rows}
        headers = self._headers({row[0]: row[3] for row in rows})
        unknown = [header[0] for header in headers if header[0] not in known]
        reached = ""
        try:
            for start in range(0, len(unknown), _BATCH):
                known |= changes_of(git, unknown[start : start + _BATCH])
            reached = git.verified_head()
        finally:  # a run that is short of time leaves the next one less to do
            rows = [(*header, known[header[0]]) for header in headers if header[0] in known]
            cache.save(git.root, "log", {"depth": git.depth, "head": reached, "rows": rows})
        return rows

    def _headers(self, known_subjects: dict[str, str]) -> list[tuple[str, list[str], int, str]]:
        options = ("--date-order", "--reverse", f"--max-count={MAX_COMMITS}", "--format=%x00%P%x00%at%x00%ct%x00%s%x00")
        fields = utf8.lossy(self._git.run("rev-list", *options, self._git.verified_head(), "--")).split("\0")
        headers = []
        for start in range(0, len(fields) - 1, 5):
            title, parents, authored, committed, subject = fields[start : start + 5]
            # A rebase renews the second time, long after the work was done.
            when = min(int(authored or 0), int(committed or 0))
            commit = title.split()[-1]
            headers.append((commit, parents.split(), when, known_subjects.get(commit) or quotable_subject(subject)))
        return headers

    def _uncommitted(self) -> list[RawChange]:
        before = {path: blob for path, blob, _ in staged_changes(self._git)}
        for path in self._files.edited:
            before.setdefault(path, self._files.tracked[path])
        present = self._files.present.paths
        return [(path, blob, ON_DISK if path in present else "") for path, blob in sorted(before.items())]

    @cached_property
    def commits(self) -> list[Commit]:
        """The last has no id: it stands for what is not committed."""
        return [Commit(commit, when, subject) for commit, _, when, subject, _ in self._rows]

    @cached_property
    def _order(self) -> dict[str, int]:
        return {row[0]: order for order, row in enumerate(self._rows)}

    @cached_property
    def _changes_by_path(self) -> dict[str, list[tuple[int, RawChange]]]:
        found = defaultdict(list)
        for order, row in enumerate(self._rows):
            for change in row[4]:
                found[change[0]].append((order, change))
        return found

    @property
    def paths(self) -> list[str]:
        """Every file that the project has ever had."""
        return list(self._changes_by_path)

    def touches(self, path: str) -> list[Touch]:
        """Oldest first."""
        if path not in self._touches:
            changes = self._changes_by_path.get(path, [])
            self._touches[path] = [Touch(order, self.commits[order], *change) for order, change in changes]
        return self._touches[path]

    def touches_of(self, commit: Commit) -> list[Touch]:
        order = self._order[commit.id]
        if order not in self._touches_by_order:
            self._touches_by_order[order] = [Touch(order, commit, *change) for change in self._rows[order][4]]
        return self._touches_by_order[order]

    def deletions(self, path: str) -> list[Touch]:
        return [touch for touch in self.touches(path) if not touch.after]

    @cached_property
    def deleted_files(self) -> list[str]:
        return list(dict.fromkeys(path for row in self._rows for path, _, after in row[4] if not after))

    @cached_property
    def deleted(self) -> PathSet:
        return PathSet(self.deleted_files)

    def parents(self, commit: Commit) -> list[str]:
        return self._rows[self._order[commit.id]][1]

    def find(self, commit_id: str) -> Commit | None:
        if commit_id and commit_id in self._order:
            return self.commits[self._order[commit_id]]
        return None

    @cached_property
    def _reach(self) -> list[int]:
        """For each commit, a bit for itself and for each of its ancestors."""
        reach: list[int] = []
        for order, row in enumerate(self._rows):
            bits = 1 << order
            for parent in row[1]:
                if parent in self._order:
                    bits |= reach[self._order[parent]]
            reach.append(bits)
        return reach

    def contains(self, commit_id: str, other: Commit) -> bool:
        """Whether the first commit's tree already has the other's changes."""
        return bool(self._reach[self._order[commit_id]] >> self._order[other.id] & 1)

    @cached_property
    def gaps(self) -> list[Gap]:
        """What stands in the way of concluding that something never was here."""
        if self._git.is_repo and self._git.depth:
            return [SHALLOW]
        if any(parent not in self._order for row in self._rows for parent in row[1]):
            return [past_limit("commits", MAX_COMMITS, self.commits[0].time)]
        return []
