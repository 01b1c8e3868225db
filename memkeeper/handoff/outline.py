"""Start a handoff from what git knows, and tell whether anybody has added to it."""

import os

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.core.text import count, one_line
from memkeeper.handoff.watch import NAME
from memkeeper.project.branches import (
    commits_between,
    current_branch,
    default_tips,
    is_default,
    main_branch,
    uncommitted,
)
from memkeeper.project.git import Git
from memkeeper.project.worktrees import exclude_file, is_ignored, is_tracked

_FILES_SHOWN = 12
_TITLE = "# Handoff"
_SECTIONS = ("## Goal", "## State", "## Done", "## Tried and failed", "## Decisions", "## Next")
_STATE_LINE = lazy_regex(
    r"- (?:Not a git repository\.|HEAD is detached\.|Branch: `\S+`|Commit: `\w+`(?: \(.* ahead of \S+\))?"
    r"|Uncommitted: (?:none|not known, as git gave no answer|`.*\)(?: and [\d,]+ more)?))"
)


def outline(root: str) -> str:
    paragraphs = [_TITLE]
    for heading in _SECTIONS:
        paragraphs.append(heading)
        if heading == "## State":
            paragraphs.append("\n".join(f"- {one_line(fact)}" for fact in _state(Git(root))))
    return "\n\n".join(paragraphs) + "\n"


def filled_in_lines(text: str) -> list[str]:
    """The lines that are not part of the outline."""
    lines = [line.strip() for line in text.split("\n")]
    return [line for line in lines if line not in ("", _TITLE, *_SECTIONS) and not _STATE_LINE.fullmatch(line)]


def _state(git: Git) -> list[str]:
    if not git.is_repo:
        return ["Not a git repository."]
    branch = current_branch(git)
    facts = [f"Branch: `{branch}`" if branch else "HEAD is detached."]
    if git.head:
        facts.append(f"Commit: `{git.head[:12]}`{_lead_over_default(git, branch)}")
    facts.append(f"Uncommitted: {_uncommitted_files(git)}")
    return facts


def _lead_over_default(git: Git, branch: str) -> str:
    if is_default(git, branch):
        return ""
    answers = [commits_between(git, tip, git.head) for tip in default_tips(git)]
    leads = [lead for lead in answers if lead is not None]
    if not leads:
        return ""
    amount = count(min(leads), "commit") if min(leads) else "nothing"
    return f" ({amount} ahead of {main_branch(git)})"


def _uncommitted_files(git: Git) -> str:
    changes = uncommitted(git)
    if changes is None:
        return "not known, as git gave no answer"
    files = [f"`{path}` ({how})" for path, how in changes.items() if os.path.basename(path) != NAME]
    shown = ", ".join(files[:_FILES_SHOWN])
    if len(files) > _FILES_SHOWN:
        return f"{shown} and {len(files) - _FILES_SHOWN:,} more"
    return shown or "none"


def hide_from_git(root: str, path: str) -> str:
    """Through info/exclude, which is not tracked. Returns a warning if git tracks the file already."""
    git = Git(root)
    name = os.path.relpath(path, root).replace(os.sep, "/")
    if is_tracked(git, name):
        return f"Git tracks {name}. To stop that: git rm --cached {name}"
    exclude = exclude_file(git)
    if exclude and not is_ignored(git, name):
        os.makedirs(os.path.dirname(exclude), exist_ok=True)
        with open(exclude, "a", encoding="utf-8") as file:
            file.write(f"\n/{name}\n")
    return ""
