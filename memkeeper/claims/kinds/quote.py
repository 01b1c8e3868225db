"""A sentence names a file and quotes some of its code, as in "`src/net.ts` waits with `sleep(250)`"."""

from bisect import bisect_left
from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.paths.locating import present_file
from memkeeper.claims.verdicts import DOUBTFUL, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project import source
from memkeeper.project.log import Touch

_PLAIN_WORDS = lazy_regex(r"[A-Z]?[a-z ]*")  # any file may have had those, in any sense
_SHORTEST = 6  # characters: a shorter quotation may be in any file by chance
_LONGEST = 100
_MAX_FILES = 3  # with more in one sentence, there is no telling which is quoted


def find(page: Page) -> Iterator[Claim]:
    """`value` is the sentence's paths, one on each line."""
    files = [path for path in page.paths if "." in path.text]
    spans = [span for span in page.markup.spans if _is_code(page.text[slice(*span)])] if files else []
    starts = [path.start for path in files]
    for start, end in spans:
        if not _within(starts, start, end):  # most spans are a path, and need no splitting into sentences
            passage = page.document.passage_at(start)
            beside = [files[place].text for place in _within(starts, passage.start, passage.end)[: _MAX_FILES + 1]]
            if 0 < len(beside) <= _MAX_FILES:
                yield Claim("quote", start, page.text[start:end].removesuffix("()"), "\n".join(beside))


def _is_code(text: str) -> bool:
    is_one_line = "\n" not in text
    return _SHORTEST <= len(text) <= _LONGEST and is_one_line and not _PLAIN_WORDS.fullmatch(text)


def _within(offsets: list[int], start: int, end: int) -> range:
    """The places in the sorted list of those that lie between the two."""
    return range(bisect_left(offsets, start), bisect_left(offsets, end))


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    files = [present_file(written, inquiry) for written in claim.value.split("\n")]
    files = [path for path in files if path in project.files.tracked and source.is_code(path)]
    if any(_has(project.words.text(path), claim) for path in files):
        return None
    for path in files:
        if removal := _removal(claim, path, inquiry):
            return Verdict(claim, DOUBTFUL, Evidence("quote-left", removal.commit, path), held_at_origin=True)
    return None


def _removal(claim: Claim, path: str, inquiry: Inquiry) -> Touch | None:
    """The change that took it out, if the file had it when the sentence was written."""
    project = inquiry.project
    changes = [touch for touch in project.log.touches(path) if inquiry.origins.is_news(claim, touch)]
    if not changes or not _has(project.read_version(path, changes[0].before), claim):
        return None
    first = bisect_left(changes, True, key=lambda touch: not _has(project.read_version(path, touch.after), claim))
    return changes[first] if first < len(changes) else None


def _has(data: bytes, claim: Claim) -> bool:
    """A formatter may break the line, or change its quotation marks."""
    quoted = claim.subject.encode(errors="replace")
    return quoted in data or _unformatted(quoted) in _unformatted(data)


def _unformatted(data: bytes) -> bytes:
    return data.translate(None, b" \t\r\n'\"`,;")
