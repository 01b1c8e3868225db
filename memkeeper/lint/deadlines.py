"""Find deadlines in prose, in the ways that people write dates."""

import calendar
import re
from collections.abc import Iterator
from datetime import date

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_DATE = (
    rf"20\d\d[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]20\d\d|20\d\d ?[年년] ?\d\d? ?[月월] ?\d\d? ?[日일]"
    rf"|{_DAY}(?: of)?[ -]{_MONTH}(?:,?[ -]20\d\d)?|{_MONTH} (?:20\d\d|{_DAY}(?:,? 20\d\d)?)|q[1-4][ -]20\d\d"
    rf"|(?<=end of ){_MONTH}|(?<=due )\d\d?/\d\d?\b"
)
_STRONG = (
    r"deadline(?: for(?: [\w-]+){1,4}?| \(\w+\))?|target(?=:)|due(?! to)|expires?|expiry|cut-?off"
    r"|no later than|target date|eta|frist|fecha límite|échéance"
)
_WEAK = (
    r"by|until|till|before|through|ends|closes|(?:scheduled|planned|set) for|(?:launch|release) (?:is|date)|launches"
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?"
_BETWEEN = rf"(?:[\s:*_`=,(—-]|\b(?:is|on|of|the|date|end|eod|at|in|{_WEEKDAY})(?!\w)){{0,12}}"
_CJK = r"截止(?:日期|时间)?[:：]?|締め?切り?[:：は]?|期限[:：は]?|마감일?"
_CJK_DUTY = r"完成|提交|上线|交付|发布|必须|需要|不要|禁止"  # by itself, 前 is as often "before that day, it was"
_DEADLINE = (
    rf"(?i)(?:\b(?:{_STRONG}|(?P<weak>{_WEAK}))|{_CJK}){_BETWEEN}(?P<date>{_DATE})"
    rf"|(?<!\d)(?P<first>{_DATE})[\s*)]*(?:is the )?(?:deadline|まで|까지|之?前(?=.{{0,12}}(?:{_CJK_DUTY})))"
)
_PLAIN_LETTERS = str.maketrans("İıſ", "iis")  # patterns that ignore case take these for i and s
_STILL_ON = r"(?i)\b(?:scheduled|planned|blocked|paused|disabled|closed|locked)\s*$"
_DUTY = (
    r"(?i)\b(?:must|needs? to|should|ha(?:s|ve) to|to \w+\s*$)|^\W*(?:ship|submit|finish|send|merge|migrate|renew)\b"
)
_SETTLED = r"(?i)\b(?:was met|passed|extended|postponed|(?:each|every) (?:year|month))\b"
_CROSSED_OFF = r"(?i)\[x\]|~~|\boriginal"
_WAS_DUE = r"(?i)\b(?:was|were|met|missed)\b"
_ENDS_IN_A_DATE = rf"(?i)(?:{_DATE})\W*$"
_HOLD = r"(?i)freeze|frozen|\bno\b|\bnot\b|away|leave|valid"
_PAST = r"(?i)\b(?:was|were|had|did|met|made|took|ran|went|used|done|(?<!be )(?<!is )(?<!are )\w{2,}[^e\W]ed)\b"
_SENTENCE_END = r"[.!?。][)*\"]*\s|。|\n[ \t]*(?:\r?\n|[-*+#|>]|\d+[.)] )"
_NAMED_DAY = rf"\d(?:st|nd|rd|th)?(?: of)?[ -]{_MONTH}|\b{_MONTH} \d|end of"
_REACH = 400


def deadlines(text: str, start: int, written: date) -> Iterator[tuple[int, str, date]]:
    """Each deadline's offset, its text, and the last day that it can mean."""
    if not _may_hold_a_date(text):
        return
    for match in re.compile(_DEADLINE).finditer(text, start):
        group = "date" if match["date"] else "first"
        before, after = _around(text, match.start(), match.end())
        day = _last_day(match[group].translate(_PLAIN_LETTERS).lower(), written)
        weak_cue = (match["weak"] or "").lower()
        if day and _is_deadline(before, weak_cue, after):
            yield match.start(group), match[group], day


def _may_hold_a_date(text: str) -> bool:
    """Many times quicker than the whole pattern, and most memories have no deadline."""
    lower = text.lower()
    if "20" in text or "due " in lower:
        return True
    if not any(month in lower for month in _MONTHS.split()):
        return False
    return bool(re.search(_NAMED_DAY, lower))


def _around(text: str, start: int, end: int) -> tuple[str, str]:
    """The rest of the sentence, before and after."""
    before = re.split(_SENTENCE_END, text[max(0, start - _REACH) : start])[-1]
    after = re.split(_SENTENCE_END, text[end : end + _REACH])[0]
    return before, after


def _is_deadline(before: str, weak_cue: str, after: str) -> bool:
    """Not "was due on 3 March", "fixed by 3 March", "rows before 3 March" or a log's "1 March through 3 March"."""
    if re.search(_SETTLED, after) or re.search(_CROSSED_OFF, before):
        return False
    if not weak_cue:
        return not re.search(_WAS_DUE, before)
    if re.search(_DUTY, before):
        return True
    if weak_cue in ("before", "through") or re.search(_ENDS_IN_A_DATE, before):
        return bool(re.search(_HOLD, before))
    lead_in = re.sub(_STILL_ON, "", before)
    return not re.search(_PAST, lead_in or after)


def _last_day(text: str, written: date) -> date | None:
    numbers = [int(number) for number in re.findall(r"\d+", text)]
    year = next((number for number in numbers if number > 1000), 0)
    rest = [number for number in numbers if number != year]
    named = re.search(_MONTH, text)
    if named:
        month = _MONTHS.split().index(named[0][:3]) + 1
        return _day_in_month(year, month, rest, written)
    if text.startswith("q"):
        quarter = rest.pop()
        return _day_in_month(year, quarter * 3, rest, written)
    if not year:
        return _last_day(f"{text}/{written.year}", written)
    first, second = rest[0], rest[1]
    if numbers[0] == year:
        return _valid_date(year, month=first, day=second)
    day_first = _valid_date(year, month=second, day=first)
    if "." in text:
        return day_first
    # 03/04/2026 has passed only when both readings have.
    month_first = _valid_date(year, month=first, day=second)
    if day_first and month_first:
        return max(day_first, month_first)
    return day_first or month_first


def _day_in_month(year: int, month: int, days: list[int], written: date) -> date | None:
    """With no day, it is the month's last."""
    if not year:
        year = _nearest_year(month, written)
    if days:
        return _valid_date(year, month, days[0])
    return date(year, month, _days_in(year, month))


def _nearest_year(month: int, written: date) -> int:
    """A date with no year lies a little before the memory was written, or after it."""
    if month < written.month - 3:
        return written.year + 1
    return written.year


def _valid_date(year: int, month: int, day: int) -> date | None:
    if 1 <= month <= 12 and 1 <= day <= _days_in(year, month):
        return date(year, month, day)
    return None


def _days_in(year: int, month: int) -> int:
    return calendar.monthrange(year, month)[1]
