"""What has happened in the repository since a handoff was written."""

import re
from collections.abc import Iterator

from memkeeper.handoff.stale_paths import stale_paths
from memkeeper.memory.document import Document
from memkeeper.repo.branches import commit_of, commits_between, current_branch, has_moved, main_branch
from memkeeper.repo.git import Git
from memkeeper.text import count

_GIT_SECONDS = 3
_BRANCH = r"(?im)^\W*(?:(?:current |on )?branch(?:[*_]*:| (?=`))|on branch)[*_ `]*([^\s`,;*]*[^\s`,;*.])"
_COMMIT = r"(?im)(?:^|[,;(])\W*(?:last |latest |at )?(?:commit|head)(?:[*_]*:| (?=`))[*_ `]*([0-9a-f]{7,64})\b(.*)"


def drift(root: str, handoff: Document) -> list[str]:
    git = Git(root, _GIT_SECONDS)
    if not git.head:
        return []
    branch, commit = re.search(_BRANCH, handoff.text[:50_000]), re.search(_COMMIT, handoff.text[:50_000])
    then = commit_of(git, commit[1]) if commit else ""
    had_own_commits = bool(commit and re.search(r"\d commits? ahead", commit[2]))
    return [
        *_commits(git, then, handoff.mtime),
        *(_branch(git, branch[1], then, had_own_commits) if branch else ()),
        *stale_paths(git, handoff),
    ]


def _commits(git: Git, then: str, written: float) -> Iterator[str]:
    if then:
        since = commits_between(git, then, git.head)
    else:
        since = int(git.text("rev-list", "--count", f"--max-age={max(0, int(written)) + 1}", git.head) or 0)
    if since:
        yield f"{count(since, 'commit')} since it was written."


def _branch(git: Git, branch: str, then: str, had_own_commits: bool) -> Iterator[str]:
    now, main = current_branch(git), main_branch(git)
    if now != branch:
        yield f"It was written on branch {branch}; this checkout is on {now or 'a detached HEAD'}."
    if not main or branch == main.removeprefix("origin/"):
        return
    tip = commit_of(git, f"refs/heads/{branch}")
    work = tip or then
    # A branch with no commits of its own is "in" the main branch from the start.
    has_work = (had_own_commits or has_moved(git, branch)) if tip else bool(then)
    if has_work and commits_between(git, commit_of(git, main), work) == 0:
        yield f"The work looks merged: {main} has all the commits of {branch}."
    elif then and not tip:
        yield f"Branch {branch} no longer exists, so its work may have been merged."
