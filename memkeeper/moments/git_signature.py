"""Tell from git's own files, without running it, whether a call has committed or staged anything."""

import os

from memkeeper.core.dot_git import git_folders, head, pointed_to, read

_COMMITTING = (b"commit", b"merge", b"revert", b"cherry-pick", b"am")  # as the reflog names them


def git_signature(checkout: str) -> dict[str, int]:
    """The index goes by its size, since `git status` rewrites it with nothing changed."""
    own, shared = git_folders(checkout)
    branch_files = [os.path.join(shared, head(own)), os.path.join(own, "reftable", "tables.list")]
    return {
        "reflog": _size(os.path.join(own, "logs", "HEAD")),
        "index": _size(os.path.join(own, "index")),
        "branch": max(map(_modified, branch_files)),
    }


def commits_since(checkout: str, before: dict[str, int], now: dict[str, int]) -> int:
    """How many were made here. A checkout, a reset or a pull moves HEAD too, and is not counted."""
    if not now["reflog"]:
        return int(now["branch"] != before["branch"])
    if now["reflog"] <= before["reflog"]:
        return 0
    own, _ = git_folders(checkout)
    moves = read(os.path.join(own, "logs", "HEAD"), start=before["reflog"]).splitlines()
    return sum(move.partition(b"\t")[2].startswith(_COMMITTING) for move in moves)


def worktrees(checkout: str) -> list[str]:
    """The repository's linked worktrees."""
    _, shared = git_folders(checkout)
    try:
        records = [entry.path for entry in os.scandir(os.path.join(shared, "worktrees"))]
    except OSError:
        return []
    return [os.path.dirname(pointed_to(record, "gitdir")) for record in records]


def _size(path: str) -> int:
    return os.path.getsize(path) if os.path.isfile(path) else 0


def _modified(path: str) -> int:
    return os.stat(path).st_mtime_ns if os.path.isfile(path) else 0
