"""Move a memory into a rules folder, where it loads for the whole team or in every project."""

import os
import time
from collections.abc import Iterator
from itertools import chain

from memkeeper.claude.folders import checkout_root, project_root
from memkeeper.claude.instructions import is_excluded
from memkeeper.claude.rule_paths import rule_globs
from memkeeper.core import utf8
from memkeeper.core.credentials import find
from memkeeper.core.errors import Refused
from memkeeper.core.paths import config_dir, is_inside, with_tilde
from memkeeper.core.text import one_line, some
from memkeeper.markdown import marks
from memkeeper.memory.plan import Content, Plan, numbered, read_content
from memkeeper.project.git import Git
from memkeeper.project.project import Project
from memkeeper.project.sharing import other_projects
from memkeeper.project.worktrees import checkouts, is_ignored
from memkeeper.repair.redirect import Successor, retire_for
from memkeeper.repair.rule_text import RuleText

SCOPES = ("project", "user")


def promote(plan: Plan, name: str, scope: str, launch: str, project: Project | None) -> None:
    """The rule has the memory's frontmatter, so its triggers come along.

    The memory is retired in the same change, unless a checkout that loads it would then have neither.
    """
    root = checkout_root(launch) if scope == "project" else None
    rule = _rule_for(plan, name, root)
    content = Content(utf8.encode(rule.text, like=_bytes_of(plan, name)), 0o644, time.time_ns())
    shown = (os.path.relpath(rule.path, root) if root else with_tilde(rule.path)).replace(os.sep, "/")
    _check(rule, name, launch)
    lacking = []
    if root:
        _check_not_ignored(root, shown)
        lacking = [other for other in _other_checkouts(plan, root) if not _holds(os.path.join(other, shown), rule.text)]
    if lacking:
        folders = ", ".join(map(with_tilde, lacking))
        plan.steps.append(f"{name} stays in memory, as the rule is not yet in {folders}")
        plan.steps.append("Commit the rule and merge it there. Then run this command again, to retire the memory")
    else:
        reason = f"Promoted to the {scope}'s rules, as {os.path.basename(rule.path)}"
        retire_for(plan, [name], reason, Successor(marks.PROMOTED, shown), project)
    if not os.path.lexists(rule.path):
        plan.put(rule.path, content)
        plan.steps[:0] = [f"Wrote {name} to {rule.path}", *_differences(rule)]


def _rule_for(plan: Plan, name: str, root: str | None) -> RuleText:
    """Under a free name, unless an earlier run has written this very rule."""
    memory = plan.snapshot.documents[name]
    if memory not in plan.snapshot.memories:
        raise Refused(f"{name} is an index or an entity. Only a memory can be promoted.")
    wanted = os.path.join(_rules_folder(root), os.path.basename(name))
    rules = (RuleText(plan.snapshot, memory, path, root) for path in chain([wanted], numbered(wanted)))
    return next(rule for rule in rules if not os.path.lexists(rule.path) or _holds(rule.path, rule.text))


def _check(rule: RuleText, name: str, launch: str) -> None:
    if any(find(rule.text)):
        raise Refused(f"{name} or its index entry holds a credential, so nothing was changed.", "Edit it out first.")
    if is_excluded(launch, rule.path):
        raise Refused(f"claudeMdExcludes would keep {rule.path} from loading, so nothing was changed.")


def _differences(rule: RuleText) -> Iterator[str]:
    """How the rule differs from the memory, for the person to look over."""
    for summary in rule.added:
        yield f"Added to the rule, from its description or index entry: {one_line(summary, 200)}"
    if rule.local_files:
        yield f"The rule links to {some(sorted(rule.local_files))}, which only this machine has"
    if globs := rule_globs(rule.text):
        yield f"Because of its `paths`, the rule loads only when Claude reads {some(globs)}"


def _holds(path: str, text: str) -> bool:
    """Git may have changed the line ends."""
    content = read_content(os.path.realpath(path)) if os.path.isfile(path) else None
    return content is not None and utf8.lossy(content.data).splitlines() == text.splitlines()


def _bytes_of(plan: Plan, name: str) -> bytes:
    """Of a memory that is a symlink, the text behind it."""
    content = read_content(os.path.realpath(os.path.join(plan.folder, name)))
    if not content:
        raise Refused(f"{name} has gone, so nothing was changed.")
    return content.data


def _check_not_ignored(root: str, name: str) -> None:
    git = Git(root)
    if git.is_repo and is_ignored(git, name):
        raise Refused(
            f"Git ignores {name}, so no teammate or other worktree would get the rule. Nothing was changed.",
            f"Change the pattern that `git check-ignore -v {name}` shows. Or leave the rule in memory.",
        )


def _other_checkouts(plan: Plan, root: str) -> list[str]:
    """Those that load this memory folder. Each has a rules folder of its own."""
    git = Git(root)
    worktrees = {project_root(root), *checkouts(git)} if git.is_repo else set()
    with_files = {folder for folder in worktrees if os.path.exists(os.path.join(folder, ".git"))}  # not a bare one
    return sorted({*with_files, *other_projects(plan.folder, root)} - {root})


def _rules_folder(root: str | None) -> str:
    """The project's, or without a root the user's."""
    if root:
        folder = os.path.realpath(os.path.join(root, ".claude", "rules"))
        if not is_inside(folder, root):  # a cloned repository could link anywhere
            raise Refused(f".claude/rules leads out of the project, to {folder}, so nothing was changed.")
    else:
        folder = os.path.realpath(os.path.join(config_dir(), "rules"))
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise Refused(f"{folder} is not a folder, so nothing was changed.")
    return folder
