"""Where a checkout stands: its branch, and how commits relate.

Branches are looked up by their full names, since git prefers a tag of the same name.
"""

import os

from memkeeper.project.git import Git, NoAnswer, names
from memkeeper.project.merges import copied_as, first_to_contain

_LOCAL = "refs/heads/"
_REMOTE = "refs/remotes/"
_ORIGIN = "refs/remotes/origin/"
_USUAL_DEFAULTS = ("main", "master", "trunk")
_REFLOG_WORDS_FOR_WORK = ("commit", "cherry-pick", "revert", "am:")


def current_branch(git: Git) -> str:
    """Empty on a detached HEAD."""
    return git.text("symbolic-ref", "--quiet", "HEAD").strip().removeprefix(_LOCAL)


def main_branch(git: Git) -> str:
    """The default branch's name, with "origin/" before it if it was never checked out here."""
    of_origin = git.text("symbolic-ref", "--quiet", f"{_ORIGIN}HEAD").strip()
    for name in (of_origin.removeprefix(_ORIGIN), *_USUAL_DEFAULTS):
        if name and commit_of(git, _LOCAL + name):
            return name
    return of_origin.removeprefix(_REMOTE)


def default_tips(git: Git) -> list[str]:
    """The default branch's last commit, here and on origin. Either may be ahead of the other."""
    name = main_branch(git).removeprefix("origin/")
    if not name:
        return []
    tips = [commit_of(git, _LOCAL + name), commit_of(git, _ORIGIN + name)]
    return [tip for tip in dict.fromkeys(tips) if tip]


def commit_of(git: Git, name: str) -> str:
    """The name goes in on standard input, where it cannot be taken for an option."""
    answer = git.text("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=os.fsencode(name) + b"\n")
    kind, _, commit = answer.strip().partition(" ")
    if kind == "commit" and commit.isalnum() and len(commit) >= 40:
        return commit
    return ""


def find_branch(git: Git, branch: str) -> tuple[str, str]:
    """The full name and last commit of a local or remote-tracking branch. Both are empty if there is none."""
    listing = git.text("for-each-ref", "--format=%(refname) %(objectname)", _LOCAL, _REMOTE)
    tips = dict(line.split(" ") for line in listing.split("\n") if line)
    for prefix in (_LOCAL, _REMOTE, _ORIGIN):
        if prefix + branch in tips:
            return prefix + branch, tips[prefix + branch]
    return "", ""


def merged_into_default(git: Git, branch: str) -> str:
    """The commit by which an existing branch came into the default branch, or "" if it has not."""
    full_name, tip = find_branch(git, branch)
    if not tip or is_default(git, branch):
        return ""
    commit = landed_as(git, tip)
    # A branch with no commits of its own looks fast-forwarded from the start.
    if commit == tip and not _was_worked_on(git, full_name):
        return ""
    return commit


def is_default(git: Git, branch: str) -> bool:
    default = main_branch(git).removeprefix("origin/")
    return branch.removeprefix("origin/") in (default, "HEAD")


def landed_as(git: Git, work: str) -> str:
    """The commit that brought the work up to a commit into the default branch, or "" if none has."""
    for tip in default_tips(git):
        missing = commits_between(git, tip, work)
        if missing is None:
            continue
        if missing == 0:
            return first_to_contain(git, work, tip)
        copy = copied_as(git, work, tip)
        if copy:
            return copy
    return ""


def _was_worked_on(git: Git, full_name: str) -> bool:
    if full_name.startswith(_REMOTE):
        # Its reflog names only fetches and pushes, so having moved is all the evidence there is.
        positions = git.text("rev-list", "--walk-reflogs", full_name, "--").split()
        return len(set(positions)) > 1
    steps = git.text("log", "--walk-reflogs", "--format=%gs", full_name, "--").split("\n")
    return any(step.startswith(_REFLOG_WORDS_FOR_WORK) for step in steps)


def commits_between(git: Git, old: str, new: str) -> int | None:
    """How many commits `new` has that `old` lacks. Both are commit ids. None when git gives no answer."""
    if not old:
        return None
    answer = git.text("rev-list", "--count", f"{old}..{new}", "--")
    if not answer:
        return None
    return int(answer)


def commits_since(git: Git, moment: float) -> int:
    """How many of HEAD's commits were made after a time."""
    first_second = max(0, int(moment)) + 1
    answer = git.text("rev-list", "--count", f"--max-age={first_second}", git.head, "--")
    return int(answer or 0)


def uncommitted(git: Git) -> dict[str, str] | None:
    """Each changed path, with how it changed. None when git gives no answer."""
    try:
        status = git.run(
            "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"
        )
    except NoAnswer:
        return None
    return {entry[3:]: _kind_of_change(entry[:2]) for entry in names(os.fsdecode(status))}


def _kind_of_change(status_letters: str) -> str:
    if "D" in status_letters:
        return "deleted"
    if "A" in status_letters or "?" in status_letters:
        return "new"
    return "modified"
