"""A path in a project that has no git. Stored fingerprints stand in for its history."""

import posixpath

from memkeeper.claims import fingerprints, tense
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, Claim, Evidence, Verdict

_MAX_COMPARED = 500


def judge_present(claim: Claim, path: str, inquiry: Inquiry) -> Verdict:
    then = inquiry.origins.fingerprint(claim, claim.subject)
    if then and fingerprints.is_rewritten(then, inquiry.project.files.read(path)):
        now = fingerprints.of_content(inquiry.project.files.read(path))
        return Verdict(claim, DOUBTFUL, Evidence("rewritten", value=now[0]))
    return Verdict(claim, HOLDS)


def judge_seen_before(claim: Claim, path: str, inquiry: Inquiry) -> Verdict | None:
    """None when no origin has a fingerprint of it."""
    then = inquiry.origins.fingerprint(claim, claim.subject)
    if then is None:
        return None
    successor = _same_content(then, path, inquiry) if then else ""
    if not successor:
        return Verdict(claim, BROKEN, Evidence("vanished"), held_at_origin=True)
    evidence = Evidence("renamed", place=successor)
    return Verdict(claim, BROKEN, evidence, held_at_origin=True, replacement=successor, successors=(successor,))


def _same_content(then: list[str], path: str, inquiry: Inquiry) -> str:
    """The one file that has what this one had: exactly, or under the same name and little changed."""
    files = inquiry.project.files
    namesakes = files.present.ending_with(posixpath.basename(path))
    alike = [other for other in namesakes if len(then) > 1 and not fingerprints.is_rewritten(then, files.read(other))]
    if not alike:
        extension = posixpath.splitext(path)[1]
        others = [other for other in files.all if other.endswith(extension)][:_MAX_COMPARED]
        alike = [other for other in others if fingerprints.is_same(then, files.read(other))]
    return alike[0] if len(alike) == 1 else ""


def judge_never_seen(claim: Claim, path: str, inquiry: Inquiry) -> Verdict | None:
    """A file that is plainly said to be in one of the project's folders has to be there."""
    has_folder = inquiry.project.files.present.ending_with(path.partition("/")[0])
    if has_folder and not claim.subject.endswith("/") and not tense.is_tentative(inquiry.context(claim)):
        return Verdict(claim, BROKEN, Evidence("absent"))
    return None
