"""Where a checkout stands: its branch, and how commits relate.

Nothing here raises NoAnswer. A question that git cannot answer gets an empty answer, and is noted in `git.gaps`.
"""

from memkeeper.project.gaps import NoAnswer
from memkeeper.project.git import LIST_REFS, Git, encoded, names
from memkeeper.project.merges import copied_as, first_to_contain
from memkeeper.project.refs import LOCAL, REMOTE, Refs

_REFLOG_WORDS_FOR_WORK = ("commit", "cherry-pick", "revert", "am:")


def _refs(git: Git) -> Refs:
    return Refs(git, git.text(*LIST_REFS))


def current_branch(git: Git) -> str:
    """Empty on a detached HEAD."""
    return git.text("symbolic-ref", "--quiet", "HEAD").strip().removeprefix(LOCAL)


def main_branch(git: Git) -> str:
    """The default branch's name, with its remote's before it if it was never checked out here."""
    refs = _refs(git)
    return refs.full_name(refs.default_branch).removeprefix(LOCAL).removeprefix(REMOTE)


def default_tips(git: Git) -> list[str]:
    return _refs(git).default_tips


def commit_of(git: Git, name: str) -> str:
    """The name goes in on standard input, where it cannot be taken for an option."""
    answer = git.text("cat-file", "--batch-check=%(objecttype) %(objectname)", stdin=encoded(name) + b"\n")
    kind, _, commit = answer.strip().partition(" ")
    if kind == "commit" and commit.isalnum() and len(commit) >= 40:
        return commit
    return ""


def find_branch(git: Git, branch: str) -> tuple[str, str]:
    """The full name and last commit of a local or remote-tracking branch. Both are empty if there is none."""
    refs = _refs(git)
    full_name = refs.full_name(branch)
    return full_name, refs.tips.get(full_name, "")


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
    return _refs(git).is_default(branch)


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
    if full_name.startswith(REMOTE):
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
    return {entry[3:]: _kind_of_change(entry[:2]) for entry in names(status)}


def _kind_of_change(status_letters: str) -> str:
    if "D" in status_letters:
        return "deleted"
    if "A" in status_letters or "?" in status_letters:
        return "new"
    return "modified"
