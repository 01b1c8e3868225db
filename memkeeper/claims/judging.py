"""From one document to its judgement: find its claims, judge each, and see which are excused."""

from memkeeper.claims.excuses import with_excuse
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.kinds import KINDS, path
from memkeeper.claims.page import Page
from memkeeper.claims.paths.remarked import with_remark
from memkeeper.claims.rework import judge_rework
from memkeeper.claims.verdicts import HOLDS, NOTHING_AGAINST, Claim, Judgement, Verdict
from memkeeper.memory.document import Document
from memkeeper.project.gaps import MISSING_OBJECTS, NoAnswer


def find_claims(document: Document, dropped_names: frozenset[str]) -> list[Claim]:
    page = Page(document.as_authored, dropped_names)
    return [claim for kind in KINDS.values() for claim in kind.find(page)]


def judge_claims(claims: list[Claim], inquiry: Inquiry) -> Judgement:
    """Raises NoAnswer where git cannot say."""
    if not inquiry.is_about_project:
        claims = [claim for claim in claims if claim.kind == "path"]
    verdicts = _without_fragments(_judge_all(claims, inquiry))
    holding = [verdict for verdict in verdicts if verdict.state == HOLDS]
    excused = (with_excuse(verdict, inquiry) for verdict in verdicts if verdict.state != HOLDS)
    against = [verdict for verdict in excused if verdict]
    rework = judge_rework(holding, inquiry) if holding and inquiry.is_about_project else NOTHING_AGAINST
    if not against and not rework.verdicts:
        return rework
    in_order = sorted([*against, *rework.verdicts], key=lambda verdict: verdict.claim.start)
    return rework._replace(verdicts=tuple(_in_whole_text(verdict, inquiry) for verdict in in_order))


def _in_whole_text(verdict: Verdict, inquiry: Inquiry) -> Verdict:
    """Claims are found and judged in the text without our remarks, and reported in the text with them."""
    claim = verdict.claim._replace(start=inquiry.remarks.to_whole(verdict.claim.start))
    return verdict._replace(claim=claim)


def judge_paths(inquiry: Inquiry) -> list[Verdict]:
    """For a document that is no memory."""
    return list(judge_claims(list(path.find(inquiry.page)), inquiry).verdicts)


def judge_link(start: int, target: str, inquiry: Inquiry) -> Verdict | None:
    """An index's link to one of the project's files, which has a rule of its own."""
    verdict = path.judge(Claim("path", inquiry.remarks.to_authors(start), target), inquiry)
    if verdict and verdict.state != HOLDS:
        return with_excuse(verdict, inquiry)
    return verdict


def _judge_all(claims: list[Claim], inquiry: Inquiry) -> list[Verdict]:
    verdicts = []
    for claim in claims:
        inquiry.project.git.seconds_left()
        try:
            verdict = KINDS[claim.kind].judge(claim, inquiry)
            if verdict and claim.kind == "path" and inquiry.is_about_project:
                verdict = with_remark(verdict, inquiry)
        except NoAnswer as error:
            if error.gap != MISSING_OBJECTS:
                raise
            inquiry.project.gaps.append(error.gap)  # the other claims may need none of those
            continue
        if verdict:
            verdicts.append(verdict)
    return verdicts


def _without_fragments(verdicts: list[Verdict]) -> list[Verdict]:
    """Each word of a path with spaces was found by itself, and then read as the whole path or as a wrong one."""
    paths = [verdict for verdict in verdicts if verdict.claim.kind == "path"]
    if not any(" " in verdict.claim.subject for verdict in paths):
        return verdicts
    kept = [verdict for verdict in verdicts if verdict.claim.kind != "path"]
    covered_to = 0
    for verdict in sorted(paths, key=lambda verdict: (verdict.claim.start, -verdict.claim.end)):
        if verdict.claim.end > covered_to or verdict.claim.value:
            kept.append(verdict)
            covered_to = verdict.claim.end
    return kept
