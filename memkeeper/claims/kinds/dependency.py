"""A package is said to be one of the project's dependencies, or to be the project's own."""

import re
from collections.abc import Iterator

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project import source
from memkeeper.project.declared import Withdrawal
from memkeeper.project.manifests import package_key

_WORD = lazy_regex(r"(?<![\w@/.$-])@?\w[\w./-]*+")
_IN_USE = r"(?i)\b(?:uses?|using|with|via|through|(?:built|runs) on|stack\W.*) \**$"
_SAID_TO_BE_USED = lazy_regex(r" (?:uses?|using|with|via) `(@?[a-z][a-z\d-]{2,40})`")
_UNHEARD_OF = ""  # the value of a name that the history, as far as git has it, never dropped
_NAMES_A_TOOL = lazy_regex(r"(?i)(?:\b(?:uses?|using|with|via|through|on|by|in|import|install)|[+,:]) $")


def find(page: Page) -> Iterator[Claim]:
    """`value` is the name as manifests have it."""
    yield from _dropped_ones(page)
    for match in _SAID_TO_BE_USED.finditer(page.text):
        if package_key(match[1]) not in page.dropped_names:
            yield Claim("dependency", match.start(1), match[1], _UNHEARD_OF)


def _dropped_ones(page: Page) -> Iterator[Claim]:
    if not any(_short_name(name) in page.lower or name.replace("-", "_") in page.lower for name in page.dropped_names):
        return
    by_short_name = {_short_name(name): name for name in page.dropped_names if "." in name.partition("/")[0]}
    for match in _WORD.finditer(page.text):
        word = match[0].rstrip("./-")
        key = package_key(word)
        # An import reaches into a package: example.com/shop/internal, @shop/ui/button.
        parts = key.split("/")
        leads = ["/".join(parts[:count]) for count in range(len(parts), 1, -1)]
        name = next((option for option in (key, *leads) if option in page.dropped_names), by_short_name.get(key))
        if name and _is_written_as_a_package(page, match.start(), word):
            subject = word[: len(name)] if key.startswith(name) else word
            yield Claim("dependency", match.start(), subject, name, re.split(r"\W", word.lstrip("@"))[-1])


def _short_name(name: str) -> str:
    """People call github.com/sirupsen/logrus "logrus"."""
    return name.rpartition("/")[2]


def _is_written_as_a_package(page: Page, start: int, word: str) -> bool:
    """`moment`, `request` and `express` are English too."""
    before = page.text[max(0, start - 12) : start]
    is_whole_span = before.endswith("`") and page.text.startswith(("`", "@"), start + len(word))
    has_own_shape = not word.isalpha() or not word[1:].islower()
    return is_whole_span or has_own_shape or bool(_NAMES_A_TOOL.search(before.rstrip("`*\"'")))


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    declared = project.declared
    if claim.value == _UNHEARD_OF:
        _note_what_is_unknown(claim, inquiry)
        return None
    if ("dependency", claim.value) in declared.now or ("module", claim.value) in declared.now:
        return Verdict(claim, HOLDS)
    if unparsed := declared.unparsed_with(claim.value):
        project.gaps.extend(unparsed)
        return None
    for withdrawal in declared.withdrawn.get(("module", claim.value), []):
        return _renamed_module(claim, withdrawal, inquiry)
    for withdrawal in declared.withdrawn.get(("dependency", claim.value), []):
        return _dropped(claim, withdrawal, inquiry)
    return None


def _note_what_is_unknown(claim: Claim, inquiry: Inquiry) -> None:
    """It may be in a manifest that cannot be parsed, or have been dropped in the part of the history that git lacks."""
    project = inquiry.project
    if ("dependency", package_key(claim.subject)) in project.declared.now:
        return
    project.gaps.extend(project.declared.unparsed_with(package_key(claim.subject)))
    if project.declared.names("dependency"):
        project.gaps.extend(project.declared.gaps)


def _renamed_module(claim: Claim, withdrawal: Withdrawal, inquiry: Inquiry) -> Verdict | None:
    touch = withdrawal.touch
    names = [name for sort, name in inquiry.project.declared.by(touch.path) if sort == "module"]
    is_a_folder_too = claim.value in inquiry.setting.project_names or inquiry.project.files.present.ending_with(
        claim.value
    )
    is_exact = inquiry.page.is_quoted(claim.start) or "/" in claim.subject  # a product may keep the name in prose
    if not names or is_a_folder_too or not is_exact:
        return None
    evidence = Evidence("module-renamed", touch.commit, touch.path, names[0])
    return Verdict(claim, BROKEN, evidence, inquiry.origins.precede(claim, touch), successors=(names[0],))


def _dropped(claim: Claim, withdrawal: Withdrawal, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    touch = withdrawal.touch
    if _lives_on_in_another(claim.value, inquiry):
        return None
    users = project.words.holders(claim.name)[:20]
    if any(source.is_imported(project.words.text(path), claim.name) for path in users):
        return None  # it comes with another package, or from somewhere that we do not read
    held = inquiry.origins.precede(claim, touch)
    is_in_code = project.words.is_in_use(claim.name)
    is_plain = inquiry.page.is_quoted(claim.start) or (held and re.search(_IN_USE, inquiry.context(claim).before))
    if is_in_code and not held:
        return None
    state = BROKEN if is_plain and not is_in_code else DOUBTFUL
    successors = tuple(name for sort, name in project.declared.by(touch.path) if sort == "dependency")
    evidence = Evidence("dependency-dropped", touch.commit, touch.path)
    return Verdict(claim, state, evidence, held, successors=_added_by(withdrawal, successors, inquiry))


def _lives_on_in_another(name: str, inquiry: Inquiry) -> bool:
    """`psycopg2` is still there as `psycopg2-binary`, and `apollo` as `@apollo/client`."""
    others = inquiry.project.declared.names("dependency")
    return any(other.startswith((f"{name}-binary", f"@{name}/")) for other in others)


def _added_by(withdrawal: Withdrawal, names: tuple[str, ...], inquiry: Inquiry) -> tuple[str, ...]:
    before = inquiry.project.read_version(withdrawal.touch.path, withdrawal.touch.before).lower()
    return tuple(name for name in names if name.encode() not in before)
