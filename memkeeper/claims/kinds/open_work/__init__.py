"""Work is said to be open: a TODO, a "not yet", a next step. A later commit may have done it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.kinds.open_work.arrivals import first_arrival
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import DOUBTFUL, HOLDS, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project.project import Project
from memkeeper.project.subjects import Subjects
from memkeeper.search.words import terms

_CUES = (
    "todo",
    "tbd",
    "implemented",
    "built",
    "started",
    "wired",
    "yet",
    "next",
    "pending",
    "remaining",
    "[ ]",
    "deferred",
    "still",
    "open",
    "known",
    "planned",
    "待",
    "未",
)
_MARKER = lazy_regex(
    r"\b(?:TODO|TBD)\b|\[ \]|(?i:\b(?:not |un)(?:implemented|built|started|wired)\b"
    r"|(?:\bnot|n't|\bno)(?: [\w*`-]+){0,3} yet\b|\bnext (?:tasks?|steps?|up)\b"
    r"|(?<![\w`.])(?:next|pending|remaining|todo)\**:"
    r"|\b(?:still (?:needs?|missing|open|broken|to do)|open (?:bug|issue|item)|known (?:bug"
    r"|issue))s?\b|\(deferred\b)|待办|未实现|未完成"
)
_HEADING = lazy_regex(
    r"(?im)^(?:#+|\*\*)[^\w\n]*(?:to-?dos?|next steps?|pending|remaining|open (?:bugs|issues|items"
    r"|work|tasks)|known (?:bugs|issues)"
    r"|planned|not yet|待办).*\n\s*((?:[ \t]*(?:[-*+]|\d+\.) .*\n?)+)"
)
_FINISHED = lazy_regex(r"\[[xX]\]|~~|✅|\b(?:DONE|FIXED|RESOLVED)\b")
_SUBJECT_LENGTH = 140
_LONG_AGO = 50  # commits: few notes of open work stay true for so long


def find(page: Page) -> Iterator[Claim]:
    """The subject is the clause that names the work."""
    if not any(cue in page.lower for cue in _CUES):
        return
    offsets = [match.start() for match in _MARKER.finditer(page.text) if not page.is_quoted(match.start())]
    for section in _HEADING.finditer(page.text):
        items = re.finditer(r"(?m)^[ \t]*(?:[-*+]|\d+\.) +", section[1])
        offsets += [section.start(1) + item.end() for item in items]
    starts = set()
    for offset in sorted(offsets):
        start, end = _clause(page, offset)
        subject = page.document.text[start:end]
        names_work = bool(terms(_MARKER.sub(_words_inside, subject)))  # a heading such as "Next steps" does not
        if names_work and start not in starts and not _FINISHED.search(subject):
            starts.add(start)
            yield Claim("open_work", start, page.document.quote(start, end))


def _clause(page: Page, offset: int) -> tuple[int, int]:
    passage = page.document.passage_at(offset)
    line_start, line_end = page.document.line_span(offset)
    start = max(passage.start, line_start)
    earliest = offset - _SUBJECT_LENGTH // 2
    if start < earliest:
        start = max(earliest, page.text.find(" ", earliest, offset))  # not in the middle of a word
    end = min(passage.end, line_end, start + _SUBJECT_LENGTH)
    text = page.text[start:end]
    start += len(text) - len(text.lstrip("-*+#> \t"))
    return start, max(start, end - len(text) + len(text.rstrip("*. \t\r\n")))


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    if arrival := first_arrival(claim, inquiry):
        evidence = Evidence("work-arrived", arrival.touch.commit, arrival.touch.path, arrival.what)
        return Verdict(claim, DOUBTFUL, evidence, held_at_origin=True)
    wanted = set(terms(_MARKER.sub(_words_inside, claim.subject)))
    for commit in _subjects_of(project).about(wanted):
        if inquiry.origins.is_later(claim, commit) and inquiry.changes_code(commit):
            return Verdict(claim, DOUBTFUL, Evidence("work-done", commit), held_at_origin=True)
    later = [commit for commit in project.log.commits[-_LONG_AGO - 1 :] if inquiry.origins.is_later(claim, commit)]
    if len(later) > _LONG_AGO and not inquiry.is_bygone:
        return Verdict(claim, DOUBTFUL, Evidence("work-left-behind", value=str(_LONG_AGO)), held_at_origin=True)
    return Verdict(claim, HOLDS)


@lru_cache(maxsize=1)
def _subjects_of(project: Project) -> Subjects:
    return Subjects(project.log.commits)


def _words_inside(marker: re.Match[str]) -> str:
    """In "not rendered yet" the work is inside the marker."""
    return marker[0] if marker[0].lower().endswith("yet") else " "
