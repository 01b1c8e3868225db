"""A constant is said to have a value, as in "`MAX_RETRIES` is 3"."""

import re
from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, Claim, Evidence, Verdict
from memkeeper.core import utf8
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project import source
from memkeeper.project.quotable import is_plainly_harmless

_NUMBER = r"-?\d(?:[\d_]|,(?=\d{3}\b))*(?:\.\d+)?"
_LITERAL = rf"({_NUMBER})(?:[fFL]\b)?|\"([^\"\n]{{1,80}})\"|'([^'\n]{{1,80}})'|((?i:true|false))\b"
_STATED = lazy_regex(
    r"[`*]*(?:\s*[=:]|\s*\((?:= ?|default:? |currently )?| (?:is|equals|defaults to|of)(?: (?:set to|currently|now))?)"
    rf"\s*[`*]*(?:{_LITERAL})(?![\w%]|\.\d|[`*\s]*(?:→|->|[-–×*/+])[ `]*\d)"
)
_IN_NEXT_CELL = lazy_regex(rf"[`*]* +\| +[`*]*(?:{_LITERAL})[`*]* +\|")
_BARE_STRING = lazy_regex(r"[`*]* (?:is|equals|defaults to)(?: (?:set to|currently|now))? `([A-Za-z][\w.-]{1,60})`")
_ASSIGNED = lazy_regex(
    rf"[\"']?\s*(?::\s*[\w.&<>\[\] ']{{1,30}}(?==))?(?::?=|:"
    rf"|(?<=\s))\s*(?:{_LITERAL})\s*(?:as const\s*)?(?:[;,}})]|//|#|$)"
)
_WORKED_OUT = lazy_regex(r"(?:[\"']\])?\s*=[^=>]|[\"']\s*:")  # `limit = f()`, `c["limit"] = f()` or `"limit": f()`
_UNION = lazy_regex(rf"\??\s*:\s*(?:{_LITERAL})\s*\|")  # `level: 1 | 2`
# These set a value, and do not define it.
_SAMPLE_CONFIG = lazy_regex(r"(?:^|/)\.env|\.(?:ya?ml|sh|bash|ps1)$|Dockerfile|Makefile")
_MAX_HOLDERS = 12


def find(page: Page) -> Iterator[Claim]:
    """A claim does not carry the stated value, because claims are cached and it could be a credential."""
    for name in page.identifiers:
        stated = _statement(page.document.text, name.end)
        if stated and not _is_an_instruction(page, name.start, stated):
            yield Claim("constant", name.start, name.text, name=name.text)


def _statement(text: str, name_end: int) -> re.Match[str] | None:
    return _STATED.match(text, name_end) or _IN_NEXT_CELL.match(text, name_end) or _BARE_STRING.match(text, name_end)


def _is_an_instruction(page: Page, start: int, stated: re.Match[str]) -> bool:
    """`DEBUG=1 npm test`, "set `LIMIT=5`" and `retry(max_tries=3)` choose a value, and `retry(3)` is a call."""
    before = page.text[max(0, start - 12) : start]
    if (
        re.search(r"(?i)(?:\b(?:set|export|with|pass|use|if|when|try|-e)\s|[(,]\s?)`?$", before)
        and "(`" not in before[-2:]
    ):
        return True
    if stated[0].startswith("(") and not page.text[start : stated.start()].isupper():
        return True
    return (
        stated[0].startswith("=")
        and "`" not in stated[0]
        and page.is_quoted(start)
        and page.text.startswith(" ", stated.end())
    )


def _literal(match: re.Match[str]) -> str:
    return match[match.lastindex or 0]


def _comparable(value: str) -> float | str:
    if re.fullmatch(_NUMBER, value):
        return float(re.sub("[_,]", "", value))
    return value.lower()


def _values(data: bytes, name: str) -> list[str]:
    """The literals that the name is given. An empty string stands for a value that is worked out."""
    found = []
    for before, after in source.uses(data, name):
        rest = utf8.lossy(after).rstrip()
        literal = _ASSIGNED.match(rest)
        if literal and (b"#define" in before or re.match(r"[\"']?\s*[:=]", rest)):
            found.append(_literal(literal))
        elif _WORKED_OUT.match(rest) or _UNION.match(rest):
            found.append("")
    return found


def _has(values: list[str], stated: str) -> bool:
    return _comparable(stated) in map(_comparable, values)


def _has_string(data: bytes, text: str) -> bool:
    return any(f"{quote}{text}{quote}".encode() in data for quote in "\"'")


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    name = claim.subject
    statement = _statement(inquiry.document.text, claim.end)
    assert statement
    stated = _literal(statement)
    holders = project.words.holders(name)[:_MAX_HOLDERS]
    own = [path for path in holders if not source.is_auxiliary(path) and not _SAMPLE_CONFIG.search(path)]
    values = {path: found for path in own if (found := _values(project.words.text(path), name))}
    every = [value for found in values.values() for value in found]
    if _has(every, stated):
        return Verdict(claim, HOLDS)
    if len(set(every)) != 1 or not every[0]:  # with several values, the name is a variable
        return None
    if not name.isupper() and any(_has_string(project.words.text(path), stated) for path in own):
        return None  # a field that can take either value, as an enum or a type lists them
    now = every[0]
    path = next(iter(values))
    last_change = None
    for touch in reversed(project.log.touches(path)):
        before = _values(project.read_version(path, touch.before), name)
        if not last_change and not _has(before, now):
            last_change = touch.commit
        if _has(before, stated):
            held = inquiry.origins.precede(claim, touch)
            evidence = Evidence("value-changed", last_change or touch.commit, path, now)
            return Verdict(claim, BROKEN, _quotable(evidence, name), held)
    project.gaps.extend(project.log.gaps)
    is_loosely_stated = statement.re.pattern != _STATED.pattern  # a cell or a word may be no value at all
    if name.isupper() and not is_loosely_stated and _are_plainly_different(stated, now):
        return Verdict(claim, DOUBTFUL, _quotable(Evidence("value-differs", None, path, now), name))
    return None


def _quotable(evidence: Evidence, name: str) -> Evidence:
    """Evidence is printed, and Claude would copy it into the memory."""
    if is_plainly_harmless(name, evidence.value):
        return evidence
    return evidence._replace(change="secret-changed", value="")


def _are_plainly_different(stated: str, actual: str) -> bool:
    """People give 30 for 30,000 milliseconds, and 5 for 0.05."""
    one, other = _comparable(stated), _comparable(actual)
    if isinstance(one, str) or isinstance(other, str):
        return isinstance(one, str) and isinstance(other, str)
    units = (60, 100, 1000, 1024, 3600, 60_000, 86_400, 1024 * 1024)
    return not any(one * unit == other or other * unit == one for unit in units)
