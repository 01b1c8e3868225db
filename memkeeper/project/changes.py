"""Git's raw list of the files that a commit changed."""

import os
from collections.abc import Iterator

from memkeeper.project.git import Git, names

# A path, with its blob before and after. A blob is empty where there is no file.
RawChange = tuple[str, str, str]

_SUBMODULE = "160000"


def changes_of(git: Git, commits: list[str]) -> dict[str, list[RawChange]]:
    """This reads only trees, so it works in a partial clone. A merge has the changes that neither side made."""
    options = ("--stdin", "-r", "-c", "--root", "--raw", "-z", "--no-renames")
    output = git.run("diff-tree", *options, stdin="".join(f"{commit}\n" for commit in commits).encode())
    found: dict[str, list[RawChange]] = {commit: [] for commit in commits}
    current: list[RawChange] = []
    fields = iter(names(output))
    for field in fields:
        if field.startswith(":"):
            current.extend(_parsed(field, next(fields)))
        else:
            current = found[field]
    return found


def changes_between(git: Git, old: str, new: str) -> list[RawChange]:
    return _listed(git.run("diff-tree", "-r", "--raw", "-z", "--no-renames", old, new, "--"))


def staged_changes(git: Git) -> list[RawChange]:
    return _listed(git.run("diff-index", "--cached", "--raw", "-z", "--no-renames", git.verified_head(), "--"))


def uncommitted_changes(git: Git) -> dict[str, bool]:
    """The tracked files that differ from HEAD, staged or not, each with whether it is on disk."""
    # Unlike diff-index, ls-files looks into a file whose dates alone have changed.
    edited = names(git.run("ls-files", "-z", "--modified"))
    paths = [*edited, *(path for path, _, _ in staged_changes(git))]
    return {path: os.path.lexists(os.path.join(git.root, path)) for path in paths}


def uncommitted_deletions(git: Git) -> list[RawChange]:
    """The files that HEAD has and the disk has not."""
    options = ("--raw", "-z", "--no-renames", "--diff-filter=D")
    return _listed(git.run("diff-index", *options, git.verified_head(), "--"))


def renames(git: Git, parent: str, commit: str, exact: bool) -> dict[str, str]:
    """Old path to new, as git pairs them. With no commit, those that are staged. Exact ones need no blob."""
    likeness = "-M100%" if exact else "-M50%"
    options = ("-z", "--name-status", "--diff-filter=R", "-l5000", likeness)
    if commit:
        output = git.run("diff-tree", "-r", *options, parent, commit, "--")
    else:
        output = git.run("diff-index", "--cached", *options, parent, "--")
    fields = names(output)
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def _listed(output: bytes) -> list[RawChange]:
    fields = names(output)
    pairs = zip(fields[::2], fields[1::2], strict=True)
    return [change for about, path in pairs for change in _parsed(about, path)]


def _parsed(about: str, path: str) -> Iterator[RawChange]:
    """`about` has a mode for each side, then a blob for each side, then a status."""
    words = about.lstrip(":").split(" ")
    sides = len(words) // 2
    if _SUBMODULE not in words[:sides]:
        yield path, _blob(words[sides]), _blob(words[-2])


def _blob(name: str) -> str:
    return name if name.strip("0") else ""
