"""Whether git proves that the file which a sentence names has moved, and where to."""

import os
import re

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.paths.locating import is_machine_path, on_this_machine
from memkeeper.claims.verdicts import Claim
from memkeeper.core.paths import is_inside
from memkeeper.core.text import DAY
from memkeeper.project import source
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.moves import Move
from memkeeper.project.project import Project

_COMMITTED_WITHIN = 14 * DAY  # of the text that tells of a new file


def is_proven(claim: Claim, old: str, move: Move, inquiry: Inquiry) -> bool:
    """For a claim that held at its origin, and has one reading."""
    try:
        return (
            not _is_as_another_machine_has_it(claim, inquiry)
            and _existed_when_written(claim, move, inquiry)
            and is_certain(old, move, inquiry.project)
            and _has_what_is_said_of_it(claim, move, inquiry)
        )
    except NoAnswer as error:  # that it has moved is known all the same
        inquiry.project.gaps.append(error.gap)
        return False


def is_certain(old: str, move: Move, project: Project) -> bool:
    """An old path that is ignored now may be a private file that left a sample behind."""
    return has_landed(old, move, project) and not project.files.is_ignored(old) and project.moves.is_certain(move)


def has_landed(old: str, move: Move, project: Project) -> bool:
    """All checkouts share the memory, so it follows the default branch, which may also be ahead of this one."""
    if project.git.is_in_mid_operation:
        return False
    if not all(project.refs.has_landed(touch.commit.id) for touch, _ in move.hops):
        return False
    has_path = project.objects.has_path
    ahead = [tip for tip in project.refs.default_tips if not project.log.find(tip)]
    tips = ahead or project.refs.default_tips
    return any(has_path(tip, move.successor) and not has_path(tip, old) for tip in tips)


def _is_as_another_machine_has_it(claim: Claim, inquiry: Inquiry) -> bool:
    """That may be another checkout, or another project of the same name."""
    path = os.path.normpath(on_this_machine(claim.subject))
    return is_machine_path(claim.subject) and not is_inside(path, inquiry.project.root)


def _existed_when_written(claim: Claim, move: Move, inquiry: Inquiry) -> bool:
    """A date from before the file existed is no date of writing: archives and some syncs set such dates."""
    log = inquiry.project.log
    born = min(log.touches(touch.path)[0].commit.time for touch, _ in move.hops)
    origins = inquiry.origins.of(claim)
    return any(origin.commit or origin.time + _COMMITTED_WITHIN > born for origin in origins)


def _has_what_is_said_of_it(claim: Claim, move: Move, inquiry: Inquiry) -> bool:
    """Whatever the sentence names that was in the old file has to be in the new one still."""
    if move.is_folder:
        return True
    project = inquiry.project
    context = inquiry.context(claim)
    quoted = " ".join(re.findall(r"`([^`]*)`", f"{context.before} {context.after}"))
    named = {mention.text for mention in inquiry.identifiers_beside(claim)} | set(re.findall(r"\w{3,}", quoted))
    old = project.read_version(move.deletion.path, move.deletion.before)
    new = project.files.read(move.successor)
    for name in named:
        if source.is_declared(old, name) and not source.is_declared(new, name):
            return False
        if source.is_used(old, name) and not source.is_used(new, name):
            return False
    return True
