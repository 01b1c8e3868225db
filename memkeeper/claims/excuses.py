"""Whether a claim that the project contradicts would mislead anyone. The same for every kind."""

import posixpath
import re

from memkeeper.claims import tense
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, Claim, Verdict
from memkeeper.core.text import DAY

_ALWAYS_ABOUT_NOW = ("open_work", "branch")  # an old "not yet" misleads whatever stands around it
_NAMES = ("symbol", "place", "constant", "dependency", "version")
_MAX_MENTIONS = 50


def with_excuse(verdict: Verdict, inquiry: Inquiry) -> Verdict | None:
    """None where the sentence itself says that the thing is gone, and so is true."""
    if verdict.gap:
        return None if _is_true_either_way(verdict.claim, inquiry) else verdict
    if verdict.state not in (BROKEN, DOUBTFUL) and not verdict.evidence.commit:
        return verdict
    if verdict.has_outdated_remark:  # it is ours, and is kept current whatever the sentence says
        return verdict._replace(excuse="unlanded" if _is_only_on_this_branch(verdict, inquiry) else "")
    claim = verdict.claim
    context = inquiry.context(claim)
    if claim.kind in _ALWAYS_ABOUT_NOW:
        is_record = claim.kind == "branch" and tense.is_record(context)
        return verdict._replace(excuse="record" if is_record else "")
    if tense.says_gone(context) or _names_successor(verdict, context):
        return None
    if tense.denies(context):  # "not X" is true of a file that is gone, and may be meant of the one that it became
        is_renamed = verdict.held_at_origin and verdict.evidence.change == "renamed"
        return verdict._replace(excuse="denied") if is_renamed else None
    if not verdict.held_at_origin and tense.hints_gone(context):
        return None
    return verdict._replace(excuse=_excuse(verdict, context, inquiry))


def _is_true_either_way(claim: Claim, inquiry: Inquiry) -> bool:
    return claim.kind not in _ALWAYS_ABOUT_NOW and tense.denies(inquiry.context(claim))


def _excuse(verdict: Verdict, context: tense.Context, inquiry: Inquiry) -> str:
    if excuse := tense.excuse(context):
        return "dated" if excuse == "record" and tense.is_dated(context) else excuse
    if not verdict.held_at_origin and tense.looks_back(context):
        return "record"
    if _is_said_elsewhere(verdict, inquiry) or _gives_the_new_version_too(verdict, inquiry):
        return "said-elsewhere"
    if verdict.state == DOUBTFUL and tense.says_gone_in_another_language(context):
        return "record"
    if _gives_the_day_of_the_change(verdict, context):
        return "dated"
    if verdict.state == BROKEN and _is_only_on_this_branch(verdict, inquiry):
        return "unlanded"
    if verdict.claim.kind in _NAMES and _was_written_after_the_change(verdict, inquiry):
        return "written-later"
    if _is_part_of_a_story(verdict, context, inquiry):
        return "account"
    return ""


def _was_written_after_the_change(verdict: Verdict, inquiry: Inquiry) -> bool:
    """The writer had the code at hand, and may mean a name of the past, of a plan or of something else."""
    if verdict.held_at_origin or not verdict.evidence.commit:
        return False
    return bool(inquiry.origins.of(verdict.claim)[-1].commit)


def _is_part_of_a_story(verdict: Verdict, context: tense.Context, inquiry: Inquiry) -> bool:
    if verdict.evidence.change == "renamed":  # the reader of a story wants to find the file all the same
        return False
    return (verdict.state == BROKEN and inquiry.is_account) or tense.gives_a_reason(context)


def _gives_the_day_of_the_change(verdict: Verdict, context: tense.Context) -> bool:
    """Then it tells of that change, in whatever language."""
    commit = verdict.evidence.commit
    if not commit or verdict.held_at_origin:
        return False
    days = (commit._replace(time=commit.time + shift).day for shift in (-DAY, 0, DAY))
    return any(day in context.before or day in context.after for day in days)


def _gives_the_new_version_too(verdict: Verdict, inquiry: Inquiry) -> bool:
    return verdict.claim.kind == "version" and any(map(inquiry.places_of, verdict.successors))


def _names_successor(verdict: Verdict, context: tense.Context) -> bool:
    words = f"{context.before} {context.after}"
    named = (name for name in verdict.successors if name in words)
    return any(re.search(rf"(?<![\w/-]){re.escape(name)}(?![\w-])", words) for name in named)


def _is_said_elsewhere(verdict: Verdict, inquiry: Inquiry) -> bool:
    """Whether another sentence tells of the change. It may call a file by its name alone."""
    claim = verdict.claim
    name = claim.subject
    if claim.kind == "path" and "." in posixpath.basename(name):
        name = posixpath.basename(name)
    if (claim.kind, name) not in inquiry.told_of_change:
        inquiry.told_of_change[claim.kind, name] = _tells_of_change(name, verdict, inquiry)
    return inquiry.told_of_change[claim.kind, name]


def _tells_of_change(name: str, verdict: Verdict, inquiry: Inquiry) -> bool:
    text = inquiry.document.text
    for start in inquiry.places_of(name)[:_MAX_MENTIONS]:
        lead = re.search(r"[\w./-]*$", text[max(0, start - 200) : start])
        assert lead
        written = lead[0] + name
        is_same = (
            verdict.claim.kind != "path"
            or verdict.claim.subject.endswith(written)
            or written.endswith(verdict.claim.subject)
        )
        context = inquiry.context(Claim("", start - len(lead[0]), written))
        if not is_same:
            continue
        if tense.says_gone(context) or tense.forbids(context) or _names_successor(verdict, context):
            return True
        is_another_mention = start + len(name) != verdict.claim.end
        if is_another_mention and tense.speaks_of_loss(context):
            return True
    return False


def _is_only_on_this_branch(verdict: Verdict, inquiry: Inquiry) -> bool:
    """All checkouts share the memory, and for those on the default branch it is still true."""
    commit = verdict.evidence.commit
    refs = inquiry.project.refs
    return bool(commit and commit.id and refs.default_tips) and not refs.has_landed(commit.id if commit else "")
