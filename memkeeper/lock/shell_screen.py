"""A first, rough look at a shell command. Nearly all have nothing to do with memory, and need not be parsed."""

import os

from memkeeper.lock.targets import UNKNOWN, MemoryFolders, absolute

_LONGEST_SCREENED = 10_000
_MOST_PATHS = 30
_PUNCTUATION_TO_SPACES = str.maketrans(dict.fromkeys("'\"`;&|()<>{},=", " "))


def needs_parsing(command: str, cwd: str, folders: MemoryFolders) -> bool:
    """False only while the session's own memory is unlocked, and no word leads into memory or to a folder above it."""
    if len(command) > _LONGEST_SCREENED or folders.own_has_a_lock():
        return True
    has_escaped_space = "\\ " in command
    if has_escaped_space or "memory" in command.lower():
        return True
    paths = _possible_paths(os.path.expandvars(command), cwd)
    if len(paths) > _MOST_PATHS:
        return True
    return any(folders.around(path) or folders.below(os.path.realpath(path)) for path in paths)


def _possible_paths(command: str, cwd: str) -> set[str]:
    words = command.translate(_PUNCTUATION_TO_SPACES).split()
    quoted = command.split('"')[1::2] + command.split("'")[1::2]
    paths = {cwd}
    for word in {*words, *quoted}:
        fixed_start = word.replace("\\", "/").partition("*")[0]
        if "*" in word:
            fixed_start = os.path.dirname(fixed_start)
        path = absolute(os.path.expanduser(fixed_start), cwd)
        if "/" in fixed_start or os.path.lexists(path):
            paths.add(path)
    return paths - {UNKNOWN}
