"""The paths in a handoff that have moved or gone since it was written."""

from collections.abc import Iterator

from memkeeper.lint.paths import PathJudge
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import Snapshot
from memkeeper.repo.files import Files
from memkeeper.repo.git import Git
from memkeeper.repo.removals import Removals
from memkeeper.text import count

_PATHS_SHOWN = 5


def stale_paths(git: Git, handoff: Document) -> Iterator[str]:
    judged = PathJudge(Snapshot(git.root, {}, set(), {}), Removals(Files(git)), git.root, grace=0).judge([handoff], [])
    stale = {j.mention.text: j for j in judged if j.verdict in ("moved", "missing")}
    for text, path in list(stale.items())[:_PATHS_SHOWN]:
        yield (f"{text} has moved to {path.destination.path}." if path.verdict == "moved" else f"{text} is gone.")
    if len(stale) > _PATHS_SHOWN:
        yield f"{count(len(stale) - _PATHS_SHOWN, 'more path')} moved or went."
