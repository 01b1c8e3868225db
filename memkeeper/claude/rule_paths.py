"""The `paths:` of a file under `.claude/rules/`, which make the client load it only for some files."""

import re
from collections.abc import Callable

from memkeeper.core import globs
from memkeeper.markdown.frontmatter import Value, bounds, frontmatter

_PATHS_ENTRY = r"(?m)^paths:.*(?:\n(?:[ \t#-].*|\r?$))*"


def rule_globs(text: str) -> tuple[str, ...]:
    """Empty for a rule that always loads."""
    written = _paths_value(text)
    items = [written] if isinstance(written, str) else written
    parts = (part.strip() for item in items for part in _split_at_commas(item))
    found = tuple(part for part in parts if part)
    return () if set(found) == {"**"} else found


def _split_at_commas(text: str) -> list[str]:
    """A comma inside braces belongs to its glob."""
    parts = [""]
    depth = 0
    for character in text:
        depth += (character == "{") - (character == "}")
        if character == "," and depth <= 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts


def _paths_value(text: str) -> Value:
    """Read by itself, because the client forgives tabs, and a missing quote in another key."""
    header = bounds(text)
    if not header:
        return []
    start, end, _ = header
    entry = re.search(_PATHS_ENTRY, text[start:end])
    alone = entry and frontmatter(f"---\n{entry[0].expandtabs(2)}\n---\n")
    return alone.values.get("paths", []) if alone else []


def glob_matcher(glob: str) -> Callable[[str], bool]:
    """The client reads a glob as a line of .gitignore, without its last `/**`, and ignores case."""
    lines = [line.removesuffix("/**") for line in globs.alternatives(glob.lower())]
    matches = globs.matcher(lines)
    return lambda path: matches(path.lower())
