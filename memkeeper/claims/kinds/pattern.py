"""Files are said to be named after a pattern, such as `*-algorithm.js` or `[name].test.js`."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from memkeeper.claims import tense
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import DOUBTFUL, HOLDS, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex

_WILDCARD = r"\*|\[\w{2,20}\]|<[\w-]{2,20}>|\{\w{2,20}\}"
_PATTERN = lazy_regex(rf"(?<![\w*\]>}}.-])[\w.-]{{0,60}}(?:{_WILDCARD})[\w.-]{{0,60}}\.[a-z]{{2,5}}(?![\w/*(])")
_FEWEST_FILES = 2  # that once matched, for it to have been a convention


def find(page: Page) -> Iterator[Claim]:
    """Only the file's name counts, whatever folders stand before it. `value` is the pattern as a glob."""
    for start, end in (*page.markup.spans, *page.markup.code):
        if "." not in page.text[start:end]:
            continue
        for match in _PATTERN.finditer(page.text, start, end):
            glob = re.sub(_WILDCARD, "*", match[0])
            if not re.fullmatch(r"\*\.\w+", glob):  # that is a type of file, and no convention
                yield Claim("pattern", match.start(), match[0], glob)


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    if _matching(project.files.all, claim.value):
        return Verdict(claim, HOLDS)
    former = _matching(project.log.deleted_files, claim.value)
    if len(former) < _FEWEST_FILES or tense.needs_no_subject(inquiry.context(claim)):
        return None
    move = project.moves.of(former[-1])
    if project.files.is_ignored(former[-1]):
        return None
    return Verdict(
        claim, DOUBTFUL, Evidence("pattern-unmatched", move.deletion.commit, _new_form(claim, move.successor))
    )


def _matching(paths: list[str], glob: str) -> list[str]:
    ending = glob.rpartition("*")[2]
    return [path for path in paths if path.endswith(ending) and fnmatchcase(posixpath.basename(path), glob)]


def _new_form(claim: Claim, successor: str) -> str:
    """The same pattern with the successor's extension, if that fits it."""
    extension = posixpath.splitext(successor)[1]
    if extension and _matching([successor], posixpath.splitext(claim.value)[0] + extension):
        return posixpath.splitext(claim.subject)[0] + extension
    return ""
