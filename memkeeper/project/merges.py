"""Find the commit by which some work came into a branch. `work` and `tip` are commit ids.

Only git's plumbing is used, as the user's config does not change its output, and none of it writes an object.
"""

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project.git import Git, encoded

_COMPARE = ("diff-tree", "-r", "--no-renames", "--ignore-submodules=none")
# Without context, a change is the same change after its neighbouring lines were edited.
_AS_PATCH = ("--patch", "--unified=0", "--full-index")
_AS_NAMES = ("--raw",)
_COMMIT_LINE = lazy_regex(r"(?m)^([0-9a-f]{40,64})\n")


def first_to_contain(git: Git, work: str, tip: str) -> str:
    """For work that `tip` contains: the merge commit, or `work` itself after a fast-forward."""
    descendants = set(git.text("rev-list", "--ancestry-path", f"{work}..{tip}", "--").split())
    main_line = git.text("rev-list", "--first-parent", "--parents", "--reverse", f"{work}..{tip}", "--")
    for line in main_line.splitlines():
        commit, *parents = line.split()
        if parents[:1] == [work]:
            return work
        if commit in descendants:
            return commit
    if work == tip:
        return work
    return ""


def copied_as(git: Git, work: str, tip: str) -> str:
    """For work that `tip` lacks: the commit that squashed it, or the last copy if each commit was rebased."""
    base = git.text("merge-base", work, tip).strip()
    if not base:
        return ""
    files = _changed_files(git.text(*_COMPARE, *_AS_NAMES, base, work, "--"))
    candidates = _commits_changing_only(git, files, _commits(git, base, tip))
    if not candidates:
        return ""
    landed = _changes_of(git, candidates)
    whole_work = _patch_ids(git, git.text(*_COMPARE, *_AS_PATCH, base, work, "--"))
    each_commit = _changes_of(git, _commits(git, base, work))
    for changes in (whole_work, each_commit):
        if changes and changes.keys() <= landed.keys():
            copies = [landed[change] for change in changes]
            return min(copies, key=candidates.index)
    return ""


def _commits(git: Git, old: str, new: str) -> list[str]:
    """Newest first, without merges."""
    return git.text("rev-list", "--no-merges", "--topo-order", f"{old}..{new}", "--").split()


def _commits_changing_only(git: Git, files: set[str], commits: list[str]) -> list[str]:
    """Names are far cheaper to compare than patches, and rule out nearly every commit."""
    listing = git.text(*_COMPARE, *_AS_NAMES, "--stdin", stdin=_as_lines(commits))
    pieces = _COMMIT_LINE.split(listing)
    changes_by_commit = zip(pieces[1::2], pieces[2::2], strict=True)
    return [commit for commit, changes in changes_by_commit if _changed_files(changes) <= files]


def _changes_of(git: Git, commits: list[str]) -> dict[str, str]:
    return _patch_ids(git, git.text(*_COMPARE, *_AS_PATCH, "--stdin", stdin=_as_lines(commits)))


def _changed_files(raw_diff: str) -> set[str]:
    return {line.partition("\t")[2] for line in raw_diff.split("\n") if line}


def _patch_ids(git: Git, patches: str) -> dict[str, str]:
    """The commit of each patch, by a fingerprint of its change."""
    answer = git.text("patch-id", "--stable", stdin=encoded(patches))
    return dict(line.split(" ") for line in answer.splitlines())


def _as_lines(commits: list[str]) -> bytes:
    return "".join(f"{commit}\n" for commit in commits).encode()
