"""Try an `edit` trigger on the project's latest commits, to see whether it is in the way of ordinary work."""

from memkeeper.core import utf8
from memkeeper.project.changes import RawChange, changes_of
from memkeeper.project.project import Project
from memkeeper.triggers.actions import edit_action
from memkeeper.triggers.trigger import Matcher, Trigger

RECENT_COMMITS = 20
_FEWEST_COMMITS = 5  # below this, "most" says nothing
_MAX_FILES_OF_A_COMMIT = 20
_SECONDS = 1  # for one trigger on every commit


class RecentCommits:
    """The project's latest commits, each as the edits that made it. Any question may raise NoAnswer."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._commits: list[list[RawChange]] = []
        if project.git.is_repo and project.git.verified_head():
            listed = project.git.run("rev-list", "--no-merges", f"--max-count={RECENT_COMMITS}", "HEAD", "--")
            self._commits = list(changes_of(project.git, listed.decode().split()).values())

    def __len__(self) -> int:
        return len(self._commits)

    def stopped_by(self, trigger: Trigger) -> int:
        """How many it would have stopped, where that is most of them, and otherwise 0."""
        if len(self) < _FEWEST_COMMITS:
            return 0
        matcher = Matcher(trigger, _SECONDS)
        covered = [[change for change in commit if matcher.covers(change[0])] for commit in self._commits]
        if not self._is_most(sum(map(bool, covered))):  # which spares reading any file
            return 0
        stopped = sum(self._fires_on_any(matcher, changes) for changes in covered)
        return stopped if self._is_most(stopped) else 0

    def _is_most(self, number: int) -> bool:
        return number > len(self) / 2

    def _fires_on_any(self, matcher: Matcher, changes: list[RawChange]) -> bool:
        for path, old_blob, new_blob in changes[:_MAX_FILES_OF_A_COMMIT]:
            is_deletion = not new_blob  # which is no edit
            if is_deletion:
                continue
            if matcher.fires_on(edit_action(path, self._text(old_blob, path), self._text(new_blob, path))):
                return True
        return False

    def _text(self, blob: str, path: str) -> str:
        return utf8.lossy(self._project.objects.read(blob, path)) if blob else ""
