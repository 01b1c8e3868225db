"""Compare paths, and find the folder that holds both the client's settings and our state."""

import os


def config_dir() -> str:
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def lineage(path: str) -> list[str]:
    """The path and each folder above it, nearest first."""
    found = [path]
    while os.path.dirname(path) != path:
        path = os.path.dirname(path)
        found.append(path)
    return found


def is_inside(path: str, folder: str) -> bool:
    """Whether the path is the folder or lies below it, going by the names alone."""
    return os.path.normcase(os.path.join(path, "")).startswith(os.path.normcase(os.path.join(folder, "")))


def same_file(one: str, other: str) -> bool:
    """Compare by identity, which sees through symlinks and a file system that ignores case."""
    try:
        return one == other or os.path.samefile(one, other)
    except OSError:
        return False


def with_tilde(path: str) -> str:
    """A path as a person would write it, with ~ for their home."""
    home = os.path.expanduser("~")
    if is_inside(path, home):
        return os.path.normpath(os.path.join("~", os.path.relpath(path, home)))
    return path


def is_hidden(name: str) -> bool:
    """Of a name in a memory folder. The history leaves such a file out."""
    return name.startswith(".") or "/." in name
