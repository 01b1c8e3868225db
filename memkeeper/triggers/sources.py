"""The rule files that a session loads at its start. A hook looks at them before every call."""

import os

from memkeeper.claude.folders import checkout_root, project_root
from memkeeper.core.paths import config_dir, is_inside, lineage
from memkeeper.history.watch import Signatures

MAX_ENTRIES = 2000  # looked at in one rules folder. A cloned repository may link it to a whole disk


def rule_folders(launch: str) -> list[str]:
    """The user's, and those of the launch folder and of each folder above it."""
    owners = [above for above in lineage(launch) if os.path.isdir(_rules_of(above))]
    folders = [_rules_of(owner) for owner in owners if not _is_around_worktree(owner, launch)]
    users = os.path.join(config_dir(), "rules")
    if os.path.isdir(users):
        folders.append(users)
    return list({os.path.realpath(folder): folder for folder in folders}.values())


def _rules_of(folder: str) -> str:
    return os.path.join(folder, ".claude", "rules")


def _is_around_worktree(folder: str, launch: str) -> bool:
    """A worktree that lies inside the main checkout has its own copy of each rule."""
    return not is_inside(folder, checkout_root(launch)) and is_inside(folder, project_root(launch))


def rule_signatures(folder: str) -> Signatures:
    """Of the markdown files in a rules folder, by name. Links are followed, as the client follows them."""
    found: Signatures = {}
    waiting = [""]
    visited = set()
    entries_left = MAX_ENTRIES
    while waiting and entries_left > 0:
        prefix = waiting.pop(0)
        subfolder = os.path.realpath(os.path.join(folder, prefix))
        entries = [] if subfolder in visited else _entries(subfolder)[:entries_left]
        visited.add(subfolder)
        entries_left -= len(entries)
        for entry in entries:
            try:
                if entry.is_dir():
                    waiting.append(f"{prefix}{entry.name}/")
                elif entry.name.endswith(".md"):
                    status = entry.stat()
                    found[prefix + entry.name] = [status.st_size, status.st_ctime_ns, status.st_mtime_ns]
            except OSError:  # a link to nothing
                continue
    return found


def _entries(folder: str) -> "list[os.DirEntry[str]]":
    try:
        return list(os.scandir(folder))
    except OSError:
        return []
