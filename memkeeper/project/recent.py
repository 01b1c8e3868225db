"""What has just been committed or deleted in a checkout, found with few and cheap questions."""

import os
import re
import time
from typing import NamedTuple

from memkeeper.core import utf8
from memkeeper.project import manifests, source
from memkeeper.project.changes import RawChange, changes_between, uncommitted_deletions
from memkeeper.project.git import Git
from memkeeper.project.objects import Objects

_MAX_READ = 300  # files
_ONE_COMMAND_SECONDS = 5
_LOOKS_LIKE_A_NAME = rb"[a-z\d][A-Z]|\w_\w|^[A-Z]{4}"
_MAX_STEPS = 100  # of the reflog
_MAKES_A_COMMIT = ("commit", "merge", "revert", "cherry-pick", "am")
_MAKES_NO_COMMIT = ("checkout:", "reset:", "clone:")
_MANAGERS = {b"npm", b"yarn", b"pnpm", b"bun", b"poetry", b"pipenv", b"pdm", b"uv"}


class Recent(NamedTuple):
    commits: list[str]
    changed: list[str]  # by those commits, whether edited or removed
    removed: list[str]
    deleted: list[str]  # and not committed
    lost_words: set[bytes]  # in lower case: names on the lines that went


class _Step(NamedTuple):
    """One entry of HEAD's reflog."""

    commit: str  # where it left HEAD
    time: int
    action: str


def recent_changes(git: Git, commits: int, seconds: float, with_deletions: bool) -> Recent:
    """Up to that many commits, if HEAD has moved in the last `seconds`."""
    made: list[str] = []
    changes: list[RawChange] = []
    if commits and git.has_reftable:  # which a hook cannot read, so it knows only that some ref has changed
        commits = _count_commits(git, seconds)
    if commits and _has_just_moved(git, seconds):
        made, changes = _last_commits(git, commits)
    deletions = uncommitted_deletions(git) if with_deletions and git.verified_head() else []
    edits = [change for change in changes if change[1]]
    return Recent(
        commits=made,
        changed=[path for path, _, _ in edits],
        removed=[path for path, _, after in edits if not after],
        deleted=[path for path, _, _ in deletions],
        lost_words=_lost_words(git, [*edits, *deletions]),
    )


def _count_commits(git: Git, seconds: float) -> int:
    recent = [step for step in _last_steps(git) if step.time > time.time() - seconds]
    return sum(step.action.startswith(_MAKES_A_COMMIT) for step in recent)


def _has_just_moved(git: Git, seconds: float) -> bool:
    """By the reflog's file, as a commit's own date can be anything. Without one, it may have."""
    reflog = git.own_path("logs/HEAD")
    if os.path.exists(reflog):
        return os.stat(reflog).st_mtime > time.time() - seconds
    return bool(git.verified_head())


def _last_commits(git: Git, count: int) -> tuple[list[str], list[RawChange]]:
    came_from, action = _last_move(git)
    if action.startswith(_MAKES_NO_COMMIT) or re.fullmatch(r"pull.*: Fast-forward", action):
        return [], []
    head = git.verified_head()
    if action.startswith("merge") and "Fast-forward" in action:
        return _commits_between(git, came_from, head), changes_between(git, came_from, head)
    line = git.run("rev-list", "--first-parent", "--parents", f"--max-count={count}", head, "--")
    rows = [row.split() for row in line.decode().splitlines() if " " in row]  # the first commit of all changes nothing
    if not rows:
        return [], []
    base = rows[-1][1]
    made = [row[0] for row in rows]
    if any(len(row) > 2 for row in rows):  # a merge brings its branch's commits
        made = _commits_between(git, base, head)
    return made, changes_between(git, base, head)


def _last_move(git: Git) -> tuple[str, str]:
    """The commit that HEAD last left, and the reflog's words for why. Both are empty without a reflog."""
    steps = _last_steps(git)
    if len(steps) > 2 and _only_names_a_branch(steps[0], steps[1]):
        steps = steps[1:]
    if len(steps) < 2:
        return "", steps[0].action if steps else ""
    return steps[1].commit, steps[0].action


def _last_steps(git: Git) -> list[_Step]:
    """Newest first."""
    options = ("--walk-reflogs", f"--max-count={_MAX_STEPS}", "--date=unix", "--format=%H %gd %gs")
    reflog = utf8.lossy(git.run("log", *options, "HEAD", "--"))
    entries = re.findall(r"(?m)^(\w+) \S+@\{(\d+)\} (.*)", reflog)
    return [_Step(commit, int(when), action) for commit, when, action in entries]


def _only_names_a_branch(step: _Step, earlier: _Step) -> bool:
    """As `git commit && git checkout -b` does, which leaves HEAD at its commit."""
    is_same_command = abs(step.time - earlier.time) < _ONE_COMMAND_SECONDS
    return step.action.startswith("checkout:") and step.commit == earlier.commit and is_same_command


def _commits_between(git: Git, old: str, new: str) -> list[str]:
    return git.run("rev-list", f"{old}..{new}", "--").decode().split()


def _lost_words(git: Git, changes: list[RawChange]) -> set[bytes]:
    lost: set[bytes] = set()
    objects = Objects(git)
    for path, before, after in changes[:_MAX_READ]:
        is_manifest = manifests.is_manifest(path) and not manifests.is_lock_file(path)
        if not after and manifests.is_lock_file(path):
            lost |= _MANAGERS
        if not is_manifest and not source.is_code(path):
            continue
        old, *new = (data or b"" for data in objects.read_many([before, after] if after else [before]))
        lines = b"\n".join(set(old.split(b"\n")).difference(b"".join(new).split(b"\n")))
        words = set(source.words(lines))
        if is_manifest:
            lost |= {word.lower() for word in words if len(word) > 1 and not word.isdigit()} | {b"node", b"python"}
        else:
            lost |= {word.lower() for word in words if re.search(_LOOKS_LIKE_A_NAME, word)}
            lost |= {word.lower() for word in re.findall(rb"(?:def|function|fn|func) (\w{4,})", lines)}
    return lost
