"""A moved path's new name, and whether writing it is sure to keep the sentence true."""

import os
import re

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.paths import meaning
from memkeeper.claims.paths.locating import is_machine_path, on_this_machine
from memkeeper.claims.verdicts import Claim
from memkeeper.core.paths import is_inside
from memkeeper.core.text import DAY
from memkeeper.project import source
from memkeeper.project.git import NoAnswer
from memkeeper.project.moves import Move

_BREAKS_MARKUP = re.compile(r"[`\"'|\x00-\x1f]")
_COMMITTED_WITHIN = 14 * DAY  # of the text that tells of a new file


def replacement(claim: Claim, old: str, new: str, inquiry: Inquiry) -> str:
    """The new path, written the way the old one was. Empty where it cannot be written in its place."""
    if _BREAKS_MARKUP.search(new) or "{" in claim.subject:
        return ""
    written = claim.subject.replace("\\", "/")
    rewritten = _in_same_form(written.rstrip("/"), old, new, inquiry)
    if written.endswith("/"):
        rewritten += "/"
    if inquiry.document.text.endswith("](", 0, claim.start):
        return rewritten.replace(" ", "%20")
    if "\\" in claim.subject:
        return rewritten.replace("/", "\\")
    return rewritten


def _in_same_form(written: str, old: str, new: str, inquiry: Inquiry) -> str:
    if written.endswith(old):
        return written.removesuffix(old) + new
    if written.startswith("../"):
        whole = os.path.join(inquiry.project.root, new)
        return os.path.relpath(whole, os.path.dirname(inquiry.file)).replace(os.sep, "/")
    tail = re.sub(r"^(?:\./|@/?)", "", written)
    lead = written.removesuffix(tail)
    base = old.removesuffix(tail)
    stays_relative = new.startswith(base) and ("/" in new.removeprefix(base) or "/" not in tail or lead)
    if stays_relative:
        return lead + new.removeprefix(base)
    return new


def is_safe(claim: Claim, old: str, move: Move, rewritten: str, inquiry: Inquiry) -> bool:
    """For a claim that held at its origin, is stated as the present, and has one reading."""
    try:
        return _is_proven(claim, old, move, rewritten, inquiry)
    except NoAnswer as error:  # that it has moved is known all the same
        inquiry.project.gaps.append(error.gap)
        return False


def _is_proven(claim: Claim, old: str, move: Move, rewritten: str, inquiry: Inquiry) -> bool:
    project = inquiry.project
    return (
        not project.git.is_in_mid_operation
        and _has_landed(old, move, inquiry)
        and not _is_as_another_machine_has_it(claim, inquiry)
        and _existed_when_written(claim, move, inquiry)
        and not project.files.is_ignored(old)
        and meaning.is_kept(claim, old, move.successor, rewritten, inquiry)
        and project.moves.is_certain(move)
        and _has_what_is_said_of_it(claim, move, inquiry)
    )


def _has_landed(old: str, move: Move, inquiry: Inquiry) -> bool:
    """All checkouts share the memory, so it follows the default branch, which may also be ahead of this one."""
    project = inquiry.project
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
