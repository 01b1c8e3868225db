"""Something is said to be at a line of a file, as in `src/pay.ts:120`."""

from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.paths.locating import present_file
from memkeeper.claims.verdicts import DOUBTFUL, HOLDS, Claim, Evidence, Verdict
from memkeeper.core import utf8
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project.log import Touch

_LINE = lazy_regex(r"(?::~?L?|#L|`?,? \(?(?:at |around |near )?(?:lines? ~?|L))(\d{1,6})(?:[-–]L?(\d{1,6}))?\b")
_SLACK = 5  # lines: a reader who lands this near still finds it
_SAME_FUNCTION = 80  # lines
_WINDOW = 3  # lines that together identify a place


def find(page: Page) -> Iterator[Claim]:
    """`value` is the path, then the first and the last line."""
    for path in page.paths:
        match = _LINE.match(page.text, path.end)
        if match and "." in path.text:
            subject = page.text[path.start : match.end()]
            yield Claim("line", path.start, subject, f"{path.text}\n{match[1]}\n{match[2] or match[1]}")


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    written, first, last = claim.value.split("\n")
    project = inquiry.project
    path = present_file(written, inquiry)
    now = _lines(project.files.read(path)) if path else []
    if not any(now):
        return None
    inquiry.needs_history_since(claim)
    changes = _changes_since(claim, path, inquiry)
    if changes:
        then = _lines(project.read_version(path, changes[0].before))
        place = _new_place(then, now, int(first) - 1)
        if place is None:
            return Verdict(claim, DOUBTFUL, Evidence("line-changed", changes[-1].commit))
        if abs(place + 1 - int(first)) > _SLACK:
            return Verdict(claim, DOUBTFUL, Evidence("line-moved", changes[-1].commit, value=str(place + 1)))
    if int(first) > len(now):
        return Verdict(claim, DOUBTFUL, Evidence("line-past-end", value=str(len(now))))
    return _by_names_beside(claim, now, range(int(first), int(last) + 1), inquiry)


def _changes_since(claim: Claim, path: str, inquiry: Inquiry) -> list[Touch]:
    """Under the file's last name too, since a repair corrects the name and leaves the number."""
    project = inquiry.project
    touches = project.log.touches(path)
    if touches and inquiry.origins.is_later(claim, touches[0].commit):
        touches = [*project.moves.touches_before(touches[0]), *touches]
    return [touch for touch in touches if touch.before and inquiry.origins.is_news(claim, touch)]


def _lines(data: bytes) -> list[str]:
    return [line.strip() for line in utf8.lossy(data).split("\n")]


def _new_place(then: list[str], now: list[str], old: int) -> int | None:
    """The nearest line that reads as the old one did, with its neighbours if that can be had."""
    if not 0 <= old < len(then):
        return old
    for size in (_WINDOW, 1):
        wanted = then[old : old + size]
        places = [place for place, line in enumerate(now) if line == wanted[0] and now[place : place + size] == wanted]
        if places and (size > 1 or len(places) == 1 or old in places):
            return min(places, key=lambda place: abs(place - old))
    return None


def _by_names_beside(claim: Claim, now: list[str], cited: range, inquiry: Inquiry) -> Verdict:
    """The number may have been wrong already. The names just before or after it should be near that line."""
    beside = [
        name
        for name in inquiry.identifiers_beside(claim)
        if min(abs(name.end - claim.start), abs(name.start - claim.end)) < 12
    ]
    places = {name.text: [number for number, line in enumerate(now, 1) if name.text in line] for name in beside}
    numbers = [number for found in places.values() for number in found]
    if not numbers or any(cited.start - _SAME_FUNCTION <= number <= cited.stop + _SLACK * 3 for number in numbers):
        return Verdict(claim, HOLDS)
    name = next(name for name, found in places.items() if found)
    return Verdict(claim, DOUBTFUL, Evidence("line-elsewhere", place=str(places[name][0]), value=name))
