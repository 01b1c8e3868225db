"""Maintain every memory folder on this machine, one after another."""

from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.repair.maintain import Outcome, maintain
from memkeeper.repo.identity import known_memory_dirs


class Visit(NamedTuple):
    """What became of one folder."""

    number: int
    total: int
    folder: str
    project: str | None
    result: Outcome | Exception


def maintain_all(dry_run: bool) -> Iterator[Visit]:
    projects = known_memory_dirs()
    for number, (folder, project) in enumerate(projects.items(), start=1):
        result: Outcome | Exception
        try:
            result = maintain(folder, project, dry_run)
        except Exception as error:  # even a fault of ours in one folder must not cost the others their turn
            result = error
        yield Visit(number, len(projects), folder, project, result)
