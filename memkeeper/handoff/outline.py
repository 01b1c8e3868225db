"""Start a handoff from what git knows, and put old ones away."""

import os
import time

from memkeeper import state
from memkeeper.repo.branches import commit_of, commits_between, current_branch, main_branch, uncommitted
from memkeeper.repo.files import Files
from memkeeper.repo.git import Git
from memkeeper.text import count, one_line

_FILES_SHOWN = 12
_SECTIONS = ("Goal", "State", "Done", "Tried and failed", "Decisions", "Next")


def outline(root: str) -> str:
    facts = "".join(f"- {one_line(line)}\n" for line in _state(Git(root)))
    return "# Handoff\n" + "".join(f"\n## {name}\n" + f"\n{facts}" * (name == "State") for name in _SECTIONS)


def _state(git: Git) -> list[str]:
    if not git.is_repo:
        return ["Not a git repository."]
    branch, main, files = current_branch(git), main_branch(git), uncommitted(git)
    lines = [f"Branch: `{branch}`" if branch else "HEAD is detached."]
    if git.head:
        ahead = commits_between(git, commit_of(git, main), git.head) if main not in ("", branch) else None
        lead = "" if ahead is None else f" ({count(ahead, 'commit') if ahead else 'nothing'} ahead of {main})"
        lines.append(f"Commit: `{git.head[:12]}`{lead}")
    if files is None:
        return [*lines, "Uncommitted: not known, as git gave no answer"]
    named = [f"`{path}` ({how})" for path, how in files.items() if os.path.basename(path) != "HANDOFF.md"]
    more = f" and {len(named) - _FILES_SHOWN:,} more" if len(named) > _FILES_SHOWN else ""
    return [*lines, f"Uncommitted: {', '.join(named[:_FILES_SHOWN]) or 'none'}{more}"]


def archive(root: str, path: str) -> str:
    """Keep a copy outside the checkout, which may be a worktree about to be removed."""
    name = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{os.urandom(2).hex()}.md"
    copy = state.folder_state(root, "handoffs", name)
    with open(path, "rb") as file:
        state.write_atomically(copy, file.read())
    return copy


def hide_from_git(root: str, path: str) -> str:
    """Through info/exclude, which is not tracked. Returns a warning if git tracks the file already."""
    git, name = Git(root), os.path.relpath(path, root).replace(os.sep, "/")
    files = Files(git)
    if name in files.tracked:
        return f"Git tracks {name}. To stop that: git rm --cached {name}"
    exclude = git.text("rev-parse", "--git-path", "info/exclude").rstrip("\n")
    if exclude and not files.ignored([name]):
        os.makedirs(os.path.dirname(os.path.join(root, exclude)), exist_ok=True)
        with open(os.path.join(root, exclude), "a", encoding="utf-8") as file:
            file.write(f"\n/{name}\n")
    return ""
