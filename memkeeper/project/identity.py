"""Recognise a project after it has been moved or renamed."""

import os

from memkeeper.claude.folders import memory_dir, project_root
from memkeeper.claude.projects import all_memory_dirs
from memkeeper.core import state
from memkeeper.project.git import Git

_RECORD = "project.json"


def _first_commit(root: str) -> str:
    return Git(root, budget=2).text("rev-list", "--max-parents=0", "--first-parent", "HEAD", "--").strip()


def remember_project(folder: str, launch: str) -> None:
    """Note whose memory folder this is, once it has any memory."""
    path = state.folder_state(folder, _RECORD)
    if os.path.isdir(folder) and not os.path.exists(path):
        root = project_root(launch)
        marks = {"first_commit": _first_commit(root), "inode": os.stat(root).st_ino}
        state.write_record(path, {"root": root, "names": sorted(os.listdir(root))[:200], **marks})


def known_memory_dirs() -> dict[str, str | None]:
    """Every memory folder, with its project where the client or our own hook has recorded it."""

    def remembered(folder: str) -> str | None:
        root = str(state.read_or_empty(state.folder_state(folder, _RECORD)).get("root", ""))
        return root if os.path.isdir(root) and memory_dir(root) == folder else None

    return {folder: project or remembered(folder) for folder, project in all_memory_dirs().items()}


def belonged_to(folder: str, root: str) -> bool | None:
    """Whether the memory folder was this project's. None when there is nothing to go by."""
    record = state.read_or_empty(state.folder_state(folder, _RECORD))
    if record.get("first_commit"):
        return bool(record["first_commit"] == _first_commit(root))
    if record.get("inode") != os.stat(root).st_ino:
        return None
    # A rename keeps the inode, but so does a new folder made right after a deletion.
    names = set(record["names"])
    return len(names & set(os.listdir(root))) * 2 >= len(names)
