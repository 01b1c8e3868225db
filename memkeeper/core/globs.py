"""Globs as people write them: the rules of .gitignore, and braces for alternatives.

The libraries that read them take 50 ms to load, so they are imported only once there is a glob to read.
"""

import re
from collections.abc import Callable, Iterable
from typing import Any

from memkeeper.core.errors import MemkeeperError

MAX_ALTERNATIVES = 1000


class BadGlob(MemkeeperError):
    """The message names the glob and what is wrong with it."""


def alternatives(glob: str) -> list[str]:
    """`{src,lib/core}/a.ts` stands for `src/a.ts` and `lib/core/a.ts`."""
    if "{" not in glob:
        return [glob]
    import bracex

    try:
        return bracex.expand(glob, keep_escapes=True, limit=MAX_ALTERNATIVES)
    except (bracex.ExpansionLimitException, RecursionError) as error:
        raise BadGlob(f"{glob} has more than {MAX_ALTERNATIVES:,} alternatives") from error


def matcher(globs: Iterable[str], *, from_root: bool = False) -> Callable[[str], bool]:
    """A test of whether a path, with forward slashes, is among those that the globs choose.

    A glob that starts with `!` excludes, and one that matches a folder matches all that is in it. One with no slash
    matches at any depth, unless `from_root` is set.
    """
    from pathspec import GitIgnoreSpec

    patterns: list[Any] = []
    for glob in globs:
        lines = alternatives(glob)
        if from_root:
            lines = [_anchored(line) for line in lines]
        try:
            patterns += GitIgnoreSpec.from_lines(lines).patterns
        except (ValueError, re.error) as error:
            raise BadGlob(f"{glob} is not a valid glob") from error
    return GitIgnoreSpec(patterns).match_file


def as_regexes(glob: str) -> list[tuple[str, bool]]:
    """Each alternative as a regex to search a path with, and whether it includes or excludes. For a hook to keep."""
    from pathspec import GitIgnoreSpec

    lines = [_anchored(line) if line.lstrip("!").startswith("./") else line for line in alternatives(glob)]
    try:
        patterns: list[Any] = list(GitIgnoreSpec.from_lines(lines).patterns)
    except (ValueError, re.error) as error:
        raise BadGlob(f"{glob} is not a valid glob") from error
    return [(pattern.regex.pattern, pattern.include) for pattern in patterns if pattern.regex]


def _anchored(glob: str) -> str:
    if glob.startswith("!"):
        return "!" + _anchored(glob.removeprefix("!").lstrip("!"))
    return "/" + glob.removeprefix("./").removeprefix("/")
