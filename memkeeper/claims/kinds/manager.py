"""The project is said to use a package manager. Its lock file shows which one it does use."""

from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex

_FAMILIES = (("npm", "yarn", "pnpm", "bun"), ("poetry", "pipenv", "pdm", "uv"))
_CUE = lazy_regex(r"npm|yarn|pnpm|bun|poetry|pipenv|pdm|uv")
_NAME = lazy_regex(rf"(?i)(?<![\w./-])(?:{_CUE.pattern})(?![\w/-]|\.\w)")
_CHOSEN = lazy_regex(r"(?i)(?:\b(?:uses?|using|with|via)|manager(?: is|\W{1,3})) [`*]*$")
_INSTALLS = lazy_regex(r" (?:install|ci|i|add|sync|lock)\b(?! (?:-g|--global))")


def find(page: Page) -> Iterator[Claim]:
    for cue in _CUE.finditer(page.lower):
        match = _NAME.match(page.text, cue.start())
        if not match:
            continue
        name = match[0].lower()
        is_run = page.is_quoted(match.start()) and page.text.startswith(" ", match.end())
        is_chosen = not is_run and _CHOSEN.search(page.text, max(0, match.start() - 25), match.start())
        # `npm run` and `bun x` work whichever manager installs the packages.
        needs_it = is_run and name not in ("npm", "bun", "uv")
        if is_chosen or needs_it or _INSTALLS.match(page.text, match.end()):
            yield Claim("manager", match.start(), match[0], name)


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    declared = inquiry.project.declared
    in_use = declared.names("manager")
    if claim.value in in_use:
        return Verdict(claim, HOLDS)
    family = next(family for family in _FAMILIES if claim.value in family)
    rivals = [name for name in in_use if name in family]
    withdrawals = declared.withdrawn.get(("manager", claim.value), []) if rivals else []
    for touch, _ in withdrawals:
        evidence = Evidence("manager-changed", touch.commit, value=rivals[0])
        state = BROKEN
        if inquiry.places_of(rivals[0]):  # it knows of the new one, and may be warning against the old
            state = DOUBTFUL
        return Verdict(claim, state, evidence, inquiry.origins.precede(claim, touch), successors=(rivals[0],))
    if rivals:
        inquiry.project.gaps.extend(declared.gaps)
    return None
