"""The paths that a program prints, for when `xargs`, a loop or `$(...)` passes them on."""

import os
from collections.abc import Callable

from memkeeper.lock.shell_programs import Arguments
from memkeeper.lock.targets import UNKNOWN, absolute, something_in

_PASSES_ALL = ("sort", "uniq", "tac", "cat")
_SEARCH_VALUES = "-e -f -m -A -B -C -g -t --regexp --file --include --exclude --exclude-dir --glob --type"


def printed_by(program: str, words: list[str], cwd: str, piped: Callable[[], list[str]]) -> list[str]:
    if program in ("grep", "egrep", "fgrep", "rg"):
        return _search_results(Arguments(words, _SEARCH_VALUES), cwd, piped)
    operands = Arguments(words, "-n -c -k" if program in ("head", "tail", "sort") else "").operands
    if program == "pwd":
        return [cwd]
    if program == "ls":
        return listed(operands, cwd, as_given=Arguments(words).has("-d"))
    if program == "tee" or (program in _PASSES_ALL and not operands):
        return piped()
    if program in ("head", "tail") and not operands:
        return some_of(piped())
    if not operands:
        return [UNKNOWN]
    return _rewritten(program, operands, cwd)


def _rewritten(program: str, operands: list[str], cwd: str) -> list[str]:
    first, *rest = operands
    if program == "echo":
        return operands
    if program == "printf" and first in ("%s", "%s\\n", "%s\\0"):
        return rest
    if program in ("realpath", "readlink"):
        return [absolute(path, cwd) for path in operands]
    if program == "dirname" and not first.startswith(UNKNOWN):
        return [os.path.dirname(first.rstrip("/")) or "."]
    if program == "basename":
        return [os.path.basename(first.rstrip("/")).removesuffix("".join(rest))]
    return [UNKNOWN]


def listed(paths: list[str], cwd: str, as_given: bool) -> list[str]:
    """`ls` prints the names in a folder without the folder."""
    if not paths:
        return ["*"]
    return [path if as_given or not os.path.isdir(absolute(path, cwd)) else "*" for path in paths]


def _search_results(arguments: Arguments, cwd: str, piped: Callable[[], list[str]]) -> list[str]:
    paths = arguments.operands
    if not arguments.has("-e -f --regexp --file --files"):
        paths = paths[1:]
    if not arguments.has("-l -L --files-with-matches --files-without-match --files"):
        if paths or arguments.has("-o -c -n -r -R"):
            return [UNKNOWN]
        return some_of(piped())
    found = []
    for path in paths or ["."]:
        is_folder = os.path.isdir(absolute(path, cwd))
        found += [something_in(path)] if is_folder else some_of([path])
    return found


def some_of(paths: list[str]) -> list[str]:
    """What is left after a filter. All that is known of it is the folder which the paths share."""
    if not paths or any(path.startswith(UNKNOWN) for path in paths):
        return [UNKNOWN]
    try:
        return [something_in(os.path.commonpath([os.path.dirname(path) for path in paths]))]
    except ValueError:  # some are absolute and some are not
        return [UNKNOWN]
