"""Maintain every memory folder on this machine, one after another."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.claude.folders import projects_dir, slug
from memkeeper.claude.projects import recorded_launch_dirs
from memkeeper.core import state
from memkeeper.core.paths import lineage
from memkeeper.project.access import require_readable
from memkeeper.project.identity import known_memory_dirs
from memkeeper.repair.maintain import Outcome, maintain


class Visit(NamedTuple):
    """What became of one folder."""

    number: int
    total: int
    folder: str
    project: str | None
    result: Outcome | Exception


def maintain_all(dry_run: bool) -> Iterator[Visit]:
    projects = known_memory_dirs()
    likely_projects = _projects_by_name()
    for number, (folder, project) in enumerate(projects.items(), start=1):
        result: Outcome | Exception
        try:
            # A project that is closed to us cannot be recognised either, so it may be behind an unknown one.
            suspect = project or _remembered_project(folder) or likely_projects.get(folder)
            if suspect:
                require_readable(suspect)
            require_readable(folder)
            result = maintain(folder, project, dry_run)
        except Exception as error:  # even a fault of ours in one folder must not cost the others their turn
            result = error
        yield Visit(number, len(projects), folder, project, result)


def _remembered_project(folder: str) -> str | None:
    return state.read_or_empty(state.folder_state(folder, "project.json")).get("root")


def _projects_by_name() -> dict[str, str]:
    """Memory folder to project, by the names alone. Any folder above a session's start may be its root."""
    found = {}
    for launch in recorded_launch_dirs():
        for root in lineage(launch):
            found[os.path.join(projects_dir(), slug(root), "memory")] = root
    return found
