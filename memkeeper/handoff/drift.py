"""What has happened in the repository since a handoff was written."""

import re
from collections.abc import Iterator

from memkeeper.core.text import count
from memkeeper.handoff.stale_paths import stale_paths
from memkeeper.memory.document import Document
from memkeeper.project import branches
from memkeeper.project.git import Git

_BRANCH = r"(?im)^[^\w\n]{0,20}(?:(?:current |on )?branch(?:[*_]*:| (?=`))|on branch)[*_ `]*([^\s`,;*]*[^\s`,;*.])"
_COMMIT = (
    r"(?im)(?:^|[,;(])[^\w\n]{0,20}(?:last |latest |at )?(?:commit|head)(?:[*_]*:| (?=`))[*_ `]*([0-9a-f]{7,64})\b(.*)"
)


def drift(git: Git, handoff: Document) -> Iterator[str]:
    """The cheapest answers come first, as time may run out."""
    if not git.head:
        return
    named_commit = re.search(_COMMIT, handoff.text)
    then = ""
    was_ahead = False
    if named_commit:
        then = branches.commit_of(git, named_commit[1])
        was_ahead = bool(re.search(r"\d commits? ahead", named_commit[2]))
    yield from _new_commits(git, then, handoff.mtime)
    named_branch = re.search(_BRANCH, handoff.text)
    if named_branch:
        yield from _other_branch(git, named_branch[1])
        yield from _merged(git, named_branch[1], then, was_ahead)
    yield from stale_paths(git, handoff)


def _new_commits(git: Git, then: str, written: float) -> Iterator[str]:
    since = branches.commits_between(git, then, git.head) if then else branches.commits_since(git, written)
    if since:
        yield f"{count(since, 'commit')} since it was written."


def _other_branch(git: Git, branch: str) -> Iterator[str]:
    now = branches.current_branch(git)
    if now != branch and not git.timed_out:
        yield f"It was written on branch {branch}; this checkout is on {now or 'a detached HEAD'}."


def _merged(git: Git, branch: str, then: str, was_ahead: bool) -> Iterator[str]:
    default = branches.main_branch(git)
    if not default or branches.is_default(git, branch):
        return
    _, tip = branches.find_branch(git, branch)
    if was_ahead and (tip or then):
        commit = branches.landed_as(git, tip or then)
    else:
        commit = branches.merged_into_default(git, branch)
    if commit:
        yield f"The work looks merged: {branch} came into {default} with {commit[:7]}."
    elif then and not tip and not git.timed_out:
        yield f"Branch {branch} no longer exists, so its work may have been merged."
