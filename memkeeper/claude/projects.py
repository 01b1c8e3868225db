"""Every memory folder on this machine, with its project where the client has recorded one."""

import contextlib
import glob
import json
import os
from collections.abc import Iterator
from itertools import islice

from memkeeper.claude.folders import AGENT_FOLDERS, memory_dir, project_root, projects_dir
from memkeeper.claude.settings import recorded_projects
from memkeeper.core.paths import config_dir


def all_memory_dirs() -> dict[str, str | None]:
    """Each folder with its project, or with None. A slug loses characters, so no project is guessed from one."""
    found: dict[str, str | None] = dict.fromkeys(_folders(projects_dir(), "*", "memory"))
    found |= dict.fromkeys(_folders(config_dir(), "agent-memory", "*"))
    for launch in filter(os.path.isdir, recorded_launch_dirs()):
        root, folder = project_root(launch), memory_dir(launch)
        if os.path.isdir(folder) and not found.get(folder):
            found[folder] = root if os.path.exists(os.path.join(root, ".git")) else launch
        for kind in AGENT_FOLDERS:
            found |= {path: launch for path in _folders(launch, ".claude", kind, "*") if path not in found}
    return dict(sorted(found.items()))


def _folders(parent: str, *pattern: str) -> list[str]:
    return list(filter(os.path.isdir, glob.glob(os.path.join(glob.escape(parent), *pattern))))


def recorded_launch_dirs() -> list[str]:
    """Folders that sessions were started in, whether or not they still exist."""
    paths = list(_values(os.path.join(config_dir(), "history.jsonl"), "project", None))
    for project in _folders(projects_dir(), "*"):
        for transcript in sorted(glob.glob(os.path.join(glob.escape(project), "*.jsonl")))[:3]:
            paths += islice(_values(transcript, "cwd", 20), 1)
    paths += recorded_projects()
    return [path for path in dict.fromkeys(paths) if os.path.isabs(path)]


def _values(path: str, key: str, max_lines: int | None) -> Iterator[str]:
    values = (record.get(key) for record in records_in(path, max_lines))
    return (value for value in values if isinstance(value, str))


def records_in(path: str, max_lines: int | None) -> Iterator[dict[str, object]]:
    """Those of a JSON-lines file. The client may be writing the file, or removing it."""
    with contextlib.suppress(OSError), open(path, "rb") as file:
        for line in islice(file, max_lines):
            try:
                record = json.loads(line)
            except ValueError:
                continue
            if isinstance(record, dict):
                yield record
