"""From one document to its judgement: find its claims, judge each, and see which are excused."""

from memkeeper.claims.excuses import with_excuse
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.kinds import KINDS, kind_named, path
from memkeeper.claims.page import Page
from memkeeper.claims.paths.remarked import with_remark
from memkeeper.claims.rework import judge_rework
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, NOTHING_AGAINST, Claim, Judgement, Verdict, unchecked
from memkeeper.memory.document import Document
from memkeeper.project.gaps import Gap, NoAnswer


def find_claims(document: Document, dropped_names: frozenset[str]) -> list[Claim]:
    page = Page(document.as_authored, dropped_names)
    return [claim for name in KINDS for claim in kind_named(name).find(page)]


def has_claims(document: Document) -> bool:
    """Without the project's help, which alone can tell a package's name from any other word in code marks."""
    return bool(document.markup.spans or find_claims(document, frozenset()))


def judge_claims(claims: list[Claim], inquiry: Inquiry) -> Judgement:
    """Raises NoAnswer when git fails or time runs out. A gap that lasts leaves only its own claim unchecked."""
    if not inquiry.is_about_project:
        claims = [claim for claim in claims if claim.kind == "path"]
    verdicts = _without_fragments([verdict for claim in claims for verdict in _judge_one(claim, inquiry)])
    verdicts = _without_echoes(verdicts)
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


def _judge_one(claim: Claim, inquiry: Inquiry) -> list[Verdict]:
    """Its verdict, if it has one, and another for each gap that the kind raised or noted on the way."""
    project = inquiry.project
    project.git.seconds_left()
    noted_before = len(project.gaps)
    verdicts = []
    try:
        verdict = kind_named(claim.kind).judge(claim, inquiry)
        if verdict and verdict.state in (BROKEN, DOUBTFUL):
            _require_sight_of_successor(verdict, inquiry)
        if verdict and claim.kind == "path" and inquiry.is_about_project:
            verdict = with_remark(verdict, inquiry)
        if verdict:
            verdicts.append(verdict)
    except NoAnswer as error:
        if not error.gap.lasts:
            raise
        project.gaps.append(error.gap)
    gaps = dict.fromkeys(project.gaps[noted_before:])
    del project.gaps[noted_before:]
    return verdicts + [unchecked(claim, gap) for gap in gaps if _bears_on(gap, claim, inquiry)]


def _require_sight_of_successor(verdict: Verdict, inquiry: Inquiry) -> None:
    """What went in the commit that added a submodule may well have gone into it."""
    project = inquiry.project
    commit = verdict.evidence.commit
    if not commit or not project.files.submodules or verdict.evidence.change == "renamed":
        return
    if any(touch.commit == commit for touch in project.log.touches(".gitmodules")):
        project.files.require_submodules()


def _bears_on(gap: Gap, claim: Claim, inquiry: Inquiry) -> bool:
    """Nothing that lies beyond a limit can have outdated what was written on this side of it."""
    return any(origin.time < gap.horizon for origin in inquiry.origins.of(claim))


def _without_fragments(verdicts: list[Verdict]) -> list[Verdict]:
    """Each word of a path with spaces was found by itself, and then read as the whole path or as a wrong one."""
    paths = [verdict for verdict in verdicts if verdict.claim.kind == "path"]
    if not any(" " in verdict.claim.subject for verdict in paths):
        return verdicts
    kept = [verdict for verdict in verdicts if verdict.claim.kind != "path"]
    covered_to = 0
    for verdict in sorted(paths, key=lambda verdict: (verdict.claim.start, -verdict.claim.end)):
        if verdict.claim.end > covered_to or verdict.claim.value or verdict.gap:
            kept.append(verdict)
            covered_to = verdict.claim.end
    return kept


def _without_echoes(verdicts: list[Verdict]) -> list[Verdict]:
    """A quotation adds nothing where a name or a value in it has evidence of its own."""
    spoken_for = [one.claim.start for one in verdicts if one.claim.kind != "quote" and one.state in (BROKEN, DOUBTFUL)]
    return [
        verdict
        for verdict in verdicts
        if verdict.claim.kind != "quote" or not any(verdict.claim.start <= at < verdict.claim.end for at in spoken_for)
    ]
