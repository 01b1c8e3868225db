"""The other projects that keep their memory in the same folder: `my-app` and `my/app` have the same slug."""

import contextlib
import os
from collections.abc import Iterator

from memkeeper.claude.folders import memory_dir, project_root, slug
from memkeeper.claude.projects import recorded_launch_dirs
from memkeeper.core import state
from memkeeper.core.paths import lineage, same_file

_RECORD = "projects.json"
_MAX_PROJECTS = 50


def note_user(folder: str, root: str) -> None:
    """Record that a session of this project has used the folder."""
    roots = _recorded_users(folder)
    if root not in roots and os.path.isdir(folder):
        with contextlib.suppress(OSError):  # the client's own records tell the same
            state.write_record(state.folder_state(folder, _RECORD), {"roots": [*roots, root][-_MAX_PROJECTS:]})


def _recorded_users(folder: str) -> list[str]:
    return list(state.read_or_empty(state.folder_state(folder, _RECORD)).get("roots", []))


def other_projects(folder: str, launch: str) -> list[str]:
    """The roots of those that still exist, and in which we or the client have seen a session."""
    root = project_root(launch)
    launches = _recorded_users(folder)
    namesakes = set(_folders_with_slug(slug(root), lineage(root)[-1])) - {root}
    if namesakes:  # rare, and the client's records are slow to read
        launches += recorded_launch_dirs()
    roots = {project_root(other) for other in launches if os.path.isdir(other)}
    return sorted(other for other in roots if not same_file(other, root) and same_file(memory_dir(other), folder))


def _folders_with_slug(wanted: str, parent: str) -> Iterator[str]:
    try:
        children = [os.path.join(parent, name) for name in os.listdir(parent)]
    except OSError:
        return
    for child in children:
        own = slug(child)
        if own == wanted:
            yield child
        elif wanted.startswith(f"{own}-"):
            yield from _folders_with_slug(wanted, child)
