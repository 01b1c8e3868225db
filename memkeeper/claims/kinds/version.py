"""A dependency or the runtime is said to be at a major version, as in "React 18" or "Python 3.11"."""

import re
from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import BROKEN, HOLDS, Claim, Evidence, Verdict
from memkeeper.project.manifests import package_key

_NUMBER = re.compile(r"\d(?<=[ @=v^~`*(].)\d{0,2}(?:\.(?:\d{1,3}|x))*(?![\w%+/-]|[.,]\d| or (?:later|newer|higher))")
_NAME_BEFORE = re.compile(r"((?:[A-Z]\w+ )?@?[A-Za-z][\w./-]{1,60}?)[`*]*(?::? \(?| \| |@|==)(?:version )?[`*]*[v^~]?$")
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
        return None
    name = key[1]
    if " " in written and package_key(written.replace(" ", "-")) != name:  # the first word was no part of the name
        cut = written.index(" ") + 1
        claim = claim._replace(start=claim.start + cut, subject=claim.subject[cut:])
    versions = [version for version in declared.now[key] if _major(name, version)]
    if not versions or any(_agree(name, stated, version) for version in versions):
        return Verdict(claim, HOLDS)
    if any(version.startswith(">") and _major(name, stated) > _major(name, version) for version in versions):
        return Verdict(claim, HOLDS)
    for touch, version in declared.withdrawn.get(key, []):
        if _major(name, version) and _agree(name, stated, version):
            now = declared.by(touch.path).get(key, versions[0])
            held = inquiry.origins.precede(claim, touch)
            successor = f"{written.rpartition(' ')[2]} {_major(name, now)[0]}" if _major(name, now) else now
            return Verdict(
                claim, BROKEN, Evidence("version-changed", touch.commit, touch.path, now), held, successors=(successor,)
            )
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


def _major(name: str, version: str) -> list[int]:
    """The part of a version whose change breaks things. Empty for `latest`, a path or a URL."""
    found = re.match(r"[\s^~>=v]*(\d+)(?:\.(\d+))?", version)
    if not found:
        return []
    if found[2] and (found[1] == "0" or name in _MINOR_MATTERS):
        return [int(found[1]), int(found[2])]
    return [int(found[1])]


def _agree(name: str, stated: str, version: str) -> bool:
    """ "Python 3" agrees with 3.12, and 18 with "^18 || ^19"."""
    said = _major(name, stated)
    majors = [_major(name, option) for option in version.split("||")]
    return any(major[: len(said)] == said[: len(major)] for major in majors if major)
