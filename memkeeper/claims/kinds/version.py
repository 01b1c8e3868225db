"""A dependency or the runtime is said to be at a major version, as in "React 18" or "Python 3.11"."""

import re
from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import BROKEN, HOLDS, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project import ranges
from memkeeper.project.manifests import package_key

_NUMBER = lazy_regex(r"\d(?<=[ @=v^~`*(].)\d{0,2}(?:\.(?:\d{1,3}|x))*(?![\w%+/-]|[.,]\d| or (?:later|newer|higher))")
_NAME_BEFORE = lazy_regex(r"((?:[A-Z]\w+ )?@?[A-Za-z][\w./-]{1,60}?)[`*]*(?::? \(?| \| |@|==)(?:version )?[`*]*[v^~]?$")
_OTHER_NAMES = {"nodejs": "node", "golang": "go", "tailwind": "tailwindcss", "angular": "@angular/core"}
_MINOR_MATTERS = ("python", "go", "rust")


def find(page: Page) -> Iterator[Claim]:
    """`value` is the name and the version, on two lines."""
    for number in _NUMBER.finditer(page.text):
        start = max(0, number.start() - 80)
        start = max(start, page.text.rfind("\n", start, number.start()))
        words = re.split(r"[,;+]|\. ", page.text[start : number.start()])[-1].split(" ")
        lead = " ".join(words[-4:] if "version" in words[-2:] else words[-3:])
        if named := _NAME_BEFORE.search(lead):
            first = number.start() - len(lead) + named.start()
            yield Claim("version", first, page.text[first : number.end()], f"{named[1]}\n{number[0]}")


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    declared = inquiry.project.declared
    written, stated = claim.value.split("\n")
    key = _declared_as(written, inquiry)
    if not key:
        inquiry.project.gaps.extend(declared.unparsed_with(package_key(written.rpartition(" ")[2])))
        return None
    name = key[1]
    if " " in written and package_key(written.replace(" ", "-")) != name:  # the first word was no part of the name
        cut = written.index(" ") + 1
        claim = claim._replace(start=claim.start + cut, subject=claim.subject[cut:])
    series = _series(name, stated)
    answers = {path: ranges.allows(allowed, series) for path, allowed in declared.ranges(key).items()}
    excluding = [path for path, answer in answers.items() if answer is False]
    if any(answers.values()):
        return Verdict(claim, HOLDS)
    if unparsed := declared.unparsed_with(name):
        inquiry.project.gaps.extend(unparsed)
        return None
    if not excluding:  # a tag, a path or a URL may be any version
        return Verdict(claim, HOLDS)
    for touch, allowed in declared.withdrawn.get(key, []):
        is_any_version_now = declared.by(touch.path).get(key) == ""
        if ranges.allows(allowed, series) and not is_any_version_now:
            path = touch.path if touch.path in excluding else excluding[0]
            now = declared.by(path)[key].removeprefix("==")
            evidence = Evidence("version-changed", touch.commit, path, now)
            successor = f"{written.rpartition(' ')[2]} {'.'.join(map(str, _series(name, now)))}"
            return Verdict(claim, BROKEN, evidence, inquiry.origins.precede(claim, touch), successors=(successor,))
    inquiry.project.gaps.extend(declared.gaps)
    return None


def _declared_as(written: str, inquiry: Inquiry) -> tuple[str, str] | None:
    """ "React Router" is react-router, "Next.js" is next, and "gin" is github.com/gin-gonic/gin."""
    now = inquiry.project.declared.now
    for option in (written.replace(" ", "-"), written.replace(" ", ""), written.rpartition(" ")[2]):
        name = package_key(option)
        for spelling in (name, name.removesuffix(".js"), _OTHER_NAMES.get(name, name)):
            for sort in ("runtime", "dependency"):
                if (sort, spelling) in now:
                    return sort, spelling
    ending = "/" + package_key(written.rpartition(" ")[2])
    return next((key for key in now if key[0] == "dependency" and "." in key[1] and key[1].endswith(ending)), None)


def _series(name: str, version: str) -> tuple[int, ...]:
    """The part of a version whose change breaks things. Of a range, that of its first bound."""
    major, minor = re.findall(r"(\d+)(?:\.(\d+))?", version)[0]
    if minor and (major == "0" or name in _MINOR_MATTERS):
        return int(major), int(minor)
    return (int(major),)
