"""The paths in a handoff that have moved or gone since it was written."""

from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry, Setting
from memkeeper.claims.judging import judge_paths
from memkeeper.claims.verdicts import BROKEN
from memkeeper.core.text import count
from memkeeper.memory.document import Document
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.git import Git
from memkeeper.project.project import Project

_PATHS_SHOWN = 5


def stale_paths(git: Git, handoff: Document) -> Iterator[str]:
    try:
        setting = Setting(git.root, git.root, Project(git.root, git.seconds_left()))
        verdicts = judge_paths(Inquiry(handoff, setting, is_about_project=True, kept=None))
    except NoAnswer as error:
        yield f"Its paths were not checked: {error}."
        return
    # All of a handoff is a record of its day, so that is no excuse here.
    stale = {verdict.claim.subject: verdict.evidence for verdict in verdicts if verdict.state == BROKEN}
    for path, evidence in list(stale.items())[:_PATHS_SHOWN]:
        if evidence.change == "renamed":
            yield f"{path} has moved to {evidence.place}."
        else:
            yield f"{path} is gone."
    if len(stale) > _PATHS_SHOWN:
        yield f"{count(len(stale) - _PATHS_SHOWN, 'more path')} moved or went."
