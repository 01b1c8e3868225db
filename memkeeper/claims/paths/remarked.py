"""A path with a remark beside it. The remark settles the rename for as long as it names the right file."""

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.paths import editing, proof
from memkeeper.claims.paths.locating import present_file
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, Evidence, Verdict
from memkeeper.markdown.remarks import Remark


def with_remark(verdict: Verdict, inquiry: Inquiry) -> Verdict:
    """Revise the verdict on the author's own words by the remark beside them, if there is one."""
    remark = editing.remark_on(verdict.claim, inquiry)
    if not remark:
        return verdict
    name = remark.name.rstrip("/")
    if name in inquiry.project.files.present.paths:
        return _with_present_name(verdict, name, inquiry)
    if name in inquiry.project.log.deleted.paths:
        return _with_former_name(verdict, remark, name, inquiry)
    if verdict.state == HOLDS:  # this checkout is older than the rename, or the rename was reset away
        return Verdict(verdict.claim, DOUBTFUL, Evidence("rename-undone", value=name))
    return verdict


def _with_present_name(verdict: Verdict, name: str, inquiry: Inquiry) -> Verdict:
    went_elsewhere = verdict.state == BROKEN and verdict.evidence.commit and verdict.evidence.place != name
    if went_elsewhere:  # the file that has the name now is another one
        return verdict
    inquiry.renamed[verdict.claim.subject] = name
    return Verdict(verdict.claim, HOLDS, files=(name,))


def _with_former_name(verdict: Verdict, remark: Remark, name: str, inquiry: Inquiry) -> Verdict:
    """The remark says which file is meant, so neither the sentence's age nor its other readings matter."""
    claim = verdict.claim
    move = inquiry.project.moves.of(name)
    commit = move.deletion.commit
    broken = Verdict(claim, BROKEN, held_at_origin=True)
    if not move.successor:
        return broken._replace(evidence=Evidence("deleted", commit))
    if move.successor == present_file(claim.subject, inquiry):
        return broken._replace(
            evidence=Evidence("rename-undone", commit, value=name),
            remark=(remark.start, remark.end, ""),
            is_proven=proof.has_landed(name, move, inquiry.project),
        )
    return broken._replace(
        evidence=Evidence("renamed", commit, move.successor),
        remark=editing.remarking(claim, move, inquiry),
        is_proven=proof.is_certain(name, move, inquiry.project),
    )
