"""A name is said to be in a certain file, as in "`charge()` is defined in `src/pay.ts`"."""

from bisect import bisect_left
from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.paths.locating import present_file
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project import source

# What stands between the name and the path, in either order.
_NAME_THEN_PATH = lazy_regex(
    r"(?:\([^()\n]{0,60}\))?[`*]*(?: (?:function|helper|class|hook|constant|component|type|method))?\s*"
    r"(?:\(?(?:(?:is|are) )?(?:(?:defined|declared|implemented|located|exported|lives?"
    r"|found) )?(?:in|from|at)\s|[(—–:])"
    r"\s*[`*]*"
)
_PATH_THEN_NAME = lazy_regex(
    r"::?|#|(?::\d+)?[`*]*(?:'s| (?:has|defines|exports|holds|contains|provides)|:| [—–→(-])?\s*\(?[`*]+"
)
_SAYS_DEFINED = lazy_regex(r"defin|declar|implement|lives?|export")
_MAX_HOLDERS = 20


def find(page: Page) -> Iterator[Claim]:
    """`value` is the path."""
    names = page.identifiers
    for path in page.paths if names else ():
        following = bisect_left(names, (path.end, ""))
        for name in names[max(0, following - 1) : following]:
            if _NAME_THEN_PATH.fullmatch(page.text, name.end, path.start):
                yield Claim("place", name.start, name.text, path.text, name.text)
        for name in names[following : following + 1]:
            if _PATH_THEN_NAME.fullmatch(page.text, path.end, name.start):
                yield Claim("place", name.start, name.text, path.text, name.text)


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    name = claim.subject
    path = present_file(claim.value, inquiry)
    if path not in project.files.tracked or not source.is_code(path):
        return None
    text = project.words.text(path)
    if source.is_declared(text, name):
        return Verdict(claim, HOLDS, files=(path,))
    is_still_used = source.is_used(text, name)
    context = inquiry.context(claim)
    if is_still_used and not _SAYS_DEFINED.search(context.before[-30:] + context.after[:30]):
        return Verdict(claim, HOLDS, files=(path,))
    holders = project.words.holders(name)[:_MAX_HOLDERS]
    homes = [other for other in holders if source.is_declared(project.words.text(other), name)]
    if not homes:  # whether it is gone altogether is the symbol's claim
        return None
    for touch in reversed(project.log.touches(path)):
        if source.is_declared(project.read_version(path, touch.before), name):
            evidence = Evidence("symbol-moved", touch.commit, homes[0], path)
            held = inquiry.origins.precede(claim, touch)
            return Verdict(claim, DOUBTFUL if is_still_used else BROKEN, evidence, held, successors=(homes[0],))
    project.gaps.extend(project.log.gaps)
    if is_still_used:
        return None
    return Verdict(claim, DOUBTFUL, Evidence("symbol-moved", None, homes[0], path), successors=(homes[0],))
