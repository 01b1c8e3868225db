"""Read git's own files. The hooks' fast paths cannot afford to start git."""

import os

_MOST_BYTES = 256 * 1024


def git_folders(checkout: str) -> tuple[str, str]:
    """That of this checkout alone, and the one that all worktrees share. They differ only for a linked worktree."""
    own = os.path.join(checkout, ".git")
    if not os.path.isfile(own):
        return own, own
    own = pointed_to(checkout, ".git")
    return own, pointed_to(own, "commondir")


def pointed_to(folder: str, name: str) -> str:
    """The real path that one of git's pointer files names. Without such a file, that of the folder itself."""
    target = _line(os.path.join(folder, name)).removeprefix("gitdir:").strip()
    return os.path.realpath(os.path.join(folder, target))


def head(own_folder: str) -> str:
    """A branch's full name, such as `refs/heads/main`, or a commit's id."""
    return _line(os.path.join(own_folder, "HEAD")).removeprefix("ref: ")


def read(path: str, start: int = 0) -> bytes:
    """Empty for what cannot be read."""
    try:
        with open(path, "rb", buffering=0) as file:
            file.seek(start)
            return file.read(_MOST_BYTES)
    except OSError:
        return b""


def _line(path: str) -> str:
    try:
        return os.fsdecode(read(path)).replace("\0", "").strip()
    except UnicodeDecodeError:  # Windows has no path for bytes that are not UTF-8
        return ""
