"""Rules on the `paths:` of the files under `.claude/rules/`."""

import os
import re
from collections.abc import Iterator

from memkeeper.claude.instructions import Instruction
from memkeeper.claude.rule_paths import glob_matcher
from memkeeper.core.globs import BadGlob, alternatives
from memkeeper.core.paths import is_inside
from memkeeper.lint.findings import Finding
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.frontmatter import bounds
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.git import names
from memkeeper.project.project import Project

# The client's own key, and those of Cursor, Windsurf and Copilot, followed by a value other than "every file".
_SCOPING_KEY = r"""(?im)^[ \t]*(paths?|globs?|applyTo):[\s"'\[-]*+(?!\*\*(?:/\*)?["'\]\s]*$|[\w-]+:|\]|\Z)"""
_ALWAYS_ON_PURPOSE = r"(?im)^(?:alwaysApply: *true|trigger: *always_on)"
# Blank lines, comments or a title, which keep the client from seeing the frontmatter below them.
_ABOVE_FRONTMATTER = r"(?:\s|<!--[\s\S]*?-->|#.*)*+"


def rule_always_loads(scope: LintScope) -> Iterator[Finding]:
    """A rule was meant for some files, but the client finds no `paths:` in it, so it loads in every session.

    Example: `globs: src/**`, as Cursor writes it, or a comment above the frontmatter.

    Remedy: start the file with its frontmatter, name the key `paths`, and put each pattern in quotes.
    """
    for item in scope.every_instruction:
        if item.is_rule and not item.globs:
            yield from _missed_scope(item)


def _missed_scope(item: Instruction) -> Iterator[Finding]:
    above = re.match(_ABOVE_FRONTMATTER, item.text)
    top = above.end() if above else 0
    header = bounds(item.text[top:])
    if not header:
        return
    start, end = top + header[0], top + header[1]
    key = re.search(_SCOPING_KEY, item.text[start:end])
    if not key or re.search(_ALWAYS_ON_PURPOSE, item.text[start:end]):
        return
    if top:
        cause, advice = "its frontmatter is not at the top", "make `---` the first line"
    elif key[0].startswith("paths:"):
        cause, advice = "its `paths:` is not valid YAML", "put each pattern in quotes"
    else:
        cause, advice = f"Claude Code does not read this `{key[1]}:`", "write `paths:` at the start of the line"
    line = item.text.count("\n", 0, start + key.start()) + 1
    yield Finding(item.path, line, key[1], f"loads for every file, as {cause}", advice)


def rule_glob_unmatched(scope: LintScope) -> Iterator[Finding]:
    """A pattern in a project rule's `paths:` matches no file, so it never loads the rule.

    The client reads a pattern as a line of .gitignore, with braces. So `./src/**` never matches, and a folder
    named `[slug]` needs a backslash before each bracket. Files that git ignores count too.

    Example: `paths: ["src/api/**/*.ts"]`, after src/api became services/api.

    Remedy: correct the pattern.
    """
    project = scope.project
    for item in scope.every_instruction:
        base = item.path.rpartition(os.path.join(os.sep, ".claude", "rules"))[0]
        if not item.globs or item.scope == "user" or not project or not is_inside(base, project.root):
            continue
        prefix = os.path.join(base, "")[len(project.root) + 1 :].replace(os.sep, "/")
        for glob in item.globs:
            try:
                if glob.startswith("!") or _matches_a_file(glob, project, prefix):
                    continue
                fault = f"{glob} matches no file"
            except BadGlob as error:
                fault = str(error)
            except NoAnswer as error:
                project.gaps.append(error.gap)
                return
            line = item.text.count("\n", 0, max(0, item.text.find(glob))) + 1
            yield Finding(item.path, line, glob, fault, _correction(glob))


def _matches_a_file(glob: str, project: Project, prefix: str) -> bool:
    """`prefix` leads from the project's root to the folder whose rule this is."""
    matches = glob_matcher(glob)

    def is_among(paths: list[str]) -> bool:
        return any(path.startswith(prefix) and matches(path.removeprefix(prefix)) for path in paths)

    if is_among(project.files.all):
        return True
    if not project.git.is_repo:
        return False
    ignored = project.git.run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
    if is_among(names(ignored)):
        return True
    # It may point into an ignored folder, which git does not list, or at output that is not built yet.
    samples = [re.sub(r"\*+|\?", "x", line.replace("**/", "")).lstrip("/") for line in alternatives(glob)]
    return any(matches(sample) and project.files.is_ignored(prefix + sample) for sample in samples)


def _correction(glob: str) -> str:
    if glob.startswith("./"):
        return "take off the ./"
    if re.search(r"(?<!\\)\[[\w.]{2,}\]", glob):
        return "if the brackets are part of a name, put a backslash before each"
    return "correct it"
