"""A branch is said not to be merged yet."""

import re
from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project.branches import merged_into_default
from memkeeper.project.commit import Commit

_CUE = lazy_regex(r"merg|review|progress|wip|open")
_AROUND_A_CUE = 30  # characters, enough for the longest phrase
_UNMERGED = lazy_regex(
    r"(?i)(?:\bnot|n't)(?: yet| been)*[*_]* [*_]*merged|\bun-?merged|\b(?:awaiting|waiting (?:for"
    r"|on)|pending|needs|ready (?:to|for)|to be|in|under)"
    r" (?:a |code )?(?:merg(?:e|ed|ing)|review)\b|\bin progress\b|\bWIP\b|\bopen PR\b"
    r"|\bPR(?: #?\d+)? (?:is )?(?:still )?open\b"
)
_BRANCH = lazy_regex(
    r"(?i:\bbranch)[:*]* [`*]*(\w[\w./-]*\w)|`(\w[\w./-]*\w)`(?= branch\b)"
    r"|(?<![\w/.-])([a-z]\w*/[\w/-]*(?:\.\d+)*\w)(?![\w./-]*\.[a-z])"
)


def find(page: Page) -> Iterator[Claim]:
    for passage in dict.fromkeys(map(page.document.passage_at, _places_that_say_unmerged(page))):
        # "On branch X. Not merged yet." puts the two in neighbouring sentences of one line.
        line_start = page.document.line_span(passage.start)[0]
        names = list(_BRANCH.finditer(page.text, passage.start, passage.end))
        for match in names or _BRANCH.finditer(page.text, max(line_start, passage.start - 200), passage.start):
            group = match.lastindex or 0
            yield Claim("branch", match.start(group), match[group])


def _places_that_say_unmerged(page: Page) -> Iterator[int]:
    """The whole pattern is slow, so it is tried only around its key words."""
    for cue in _CUE.finditer(page.lower):
        if phrase := _UNMERGED.search(page.text, max(0, cue.start() - _AROUND_A_CUE), cue.end() + _AROUND_A_CUE):
            yield phrase.start()


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    if not project.git.is_repo or project.refs.is_default(claim.subject):
        return None
    name = project.refs.without_remote(claim.subject)
    exists = bool(project.refs.full_name(name))
    if exists:
        commit = project.log.find(merged_into_default(project.git, name))
    else:
        commit = _merge_by_subject(name, inquiry)
    if not commit:
        inquiry.needs_history_since(claim)
        return Verdict(claim, HOLDS) if exists else None
    held = inquiry.origins.is_later(claim, commit)
    # A name that was merged before this was written may be in use again, on another machine.
    return Verdict(claim, BROKEN if held or exists else DOUBTFUL, Evidence("branch-merged", commit), held)


def _merge_by_subject(name: str, inquiry: Inquiry) -> Commit | None:
    """Git and the code hosts name the branch in a merge's subject, before any "into"."""
    project = inquiry.project
    for commit in reversed(project.log.commits):
        if commit.subject.startswith("Merge") and name in commit.subject:
            words = re.split(r"[\s'\"]+", re.split(r" (?:into|to) ", commit.subject)[0])
            is_named = any(name in (word, word.partition("/")[2]) for word in words)
            if is_named and project.refs.has_landed(commit.id):
                return commit
    return None
