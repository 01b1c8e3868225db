"""A function, type, constant or environment variable is said to be in the code."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

from memkeeper.claims import tense
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.page import Page
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, UNKNOWN, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project import source
from memkeeper.project.gaps import NoAnswer, not_text
from memkeeper.project.log import Touch
from memkeeper.project.project import Project

_MAX_LOSSES = 200
_LOSSES_IN_A_FILE = 3
_MAX_NEWCOMERS = 200
_MAX_CHANGED_FILES = 30
_SETTINGS_LIBRARY = lazy_regex(
    rb"BaseSettings|Dynaconf|viper\.|envconfig|koanf|figment|envy::|config::Environment|@ConfigurationProperties"
    rb"|AddEnvironmentVariables"
)


def find(page: Page) -> Iterator[Claim]:
    """`value` says how it is written: in a span, in a fence or bare."""
    for start, name in page.identifiers:
        form = "bare"
        if page.is_quoted(start):
            form = "fence" if page.is_fenced(start) else "span"
        yield Claim("symbol", start, name, form, name)


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    if not project.git.is_repo:
        return None
    name = claim.subject
    if project.words.is_in_use(name):
        return Verdict(claim, HOLDS, files=project.words.homes(name))
    if name in inquiry.setting.file_stems or _is_defined_on_the_spot(claim, inquiry):
        return None
    project.words.require_absent(name)
    losses = project.words.losses(name)
    remnant = project.words.first_user(name)
    if remnant:  # it may always have been the tests' own
        losses = [touch for touch in losses if not source.is_auxiliary(touch.path)]
    ended = _end_of_definition(name, losses, project)
    if ended:
        _require_legible(ended[0].path, project)
    if ended and remnant:
        return Verdict(claim, DOUBTFUL, Evidence("symbol-in-tests", ended[0].commit, remnant))
    if ended:
        return _removed(claim, *ended, inquiry)
    if remnant:
        return Verdict(claim, HOLDS)
    return _never_defined(claim, losses, inquiry)


def _require_legible(path: str, project: Project) -> None:
    """A file that has gone out of sight or changed its encoding seems to have lost every name."""
    if path not in project.files.present.paths:
        project.files.require_in_sight(path)
    elif source.is_binary(project.words.text(path)):
        raise NoAnswer(not_text(path))


def _is_defined_on_the_spot(claim: Claim, inquiry: Inquiry) -> bool:
    """A code sample may bring its own names."""
    if claim.value != "fence":
        return False
    passage = inquiry.document.passage_at(claim.start)
    return source.is_declared(inquiry.document.text[passage.start : passage.end].strip().encode(), claim.subject)


def _end_of_definition(name: str, losses: list[Touch], project: Project) -> tuple[Touch, str] | None:
    """The change that took its definition away, and of what sort that was. A dropped call may be a library's."""
    ends = [touch for touch in losses if not source.is_auxiliary(touch.path)] or losses
    weaker = None
    for touch in _last_in_each_file(ends)[:_MAX_LOSSES]:
        before = project.read_version(touch.path, touch.before)
        if source.is_read_from_environment(before, name):
            return touch, "variable-unread"
        is_property = source.is_property(before, name)
        if source.is_declared(before, name) or (is_property and name.isupper()):
            return touch, "symbol-removed"
        if is_property and not weaker:
            weaker = touch, "property-removed"
    return weaker


def _last_in_each_file(losses: list[Touch]) -> list[Touch]:
    """A definition is among the last lines to go, and a large file that often changes is slow to read again."""
    seen: Counter[str] = Counter()
    last = []
    for touch in losses:
        seen[touch.path] += 1
        if seen[touch.path] <= _LOSSES_IN_A_FILE:
            last.append(touch)
    return last


def _removed(claim: Claim, touch: Touch, change: str, inquiry: Inquiry) -> Verdict:
    held = inquiry.origins.precede(claim, touch)
    if respelt := _in_other_case(claim.subject, touch, inquiry.project):
        evidence = Evidence("symbol-respelt", touch.commit, touch.path, respelt)
        return Verdict(claim, DOUBTFUL, evidence, held, successors=(respelt,))
    if change == "variable-unread" and _may_be_read_by_a_library(claim.subject, touch, inquiry.project):
        return Verdict(claim, DOUBTFUL, Evidence("variable-implicit", touch.commit, touch.path), held)
    # A key or a local variable is a detail, a sample may be loose, and a bare word may be a product's name.
    is_proven = change != "property-removed" and (held or claim.value == "span")
    state = BROKEN if is_proven else DOUBTFUL
    evidence = Evidence(change, touch.commit, touch.path)
    return Verdict(claim, state, evidence, held, successors=_newcomers(touch, inquiry.project))


def _in_other_case(name: str, touch: Touch, project: Project) -> str:
    """Go exports a name by its capital, Java names a file after its class, and SQL ignores case."""
    added = [other for other in project.log.touches_of(touch.commit) if not other.before]
    stems = {PurePosixPath(other.path).stem for other in added}
    same_sort = [other for other in added if PurePosixPath(other.path).suffix == PurePosixPath(touch.path).suffix]
    new_files = [project.files.read_if_possible(other.path) for other in same_sort[:_MAX_CHANGED_FILES]]
    after = b"\n".join([project.read_version(touch.path, touch.after), *new_files])
    words = set(map(bytes.decode, source.words(after)))
    spellings = sorted(other for other in stems | words if other != name and other.lower() == name.lower())
    return next((other for other in spellings if other in stems or source.is_declared(after, other)), "")


def _may_be_read_by_a_library(name: str, touch: Touch, project: Project) -> bool:
    """Settings libraries make a variable's name from a field's, with or without a prefix."""
    last_word = name.rpartition("_")[2].lower().encode()
    changed = [other for other in project.log.touches_of(touch.commit) if source.is_code(other.path)]
    texts = (project.read_version(other.path, other.after) for other in [touch, *changed[:_MAX_CHANGED_FILES]])
    return any(_SETTINGS_LIBRARY.search(text) and last_word in text.lower() for text in texts)


def _newcomers(touch: Touch, project: Project) -> tuple[str, ...]:
    """The names that the same change brought into the file. One of them may be the new name."""
    before, after = (set(source.words(project.read_version(touch.path, blob))) for blob in (touch.before, touch.after))
    compound = (word.decode() for word in after - before if re.search(rb"[a-z][A-Z]|\w_\w", word))
    return tuple(sorted(compound)[:_MAX_NEWCOMERS])


def _never_defined(claim: Claim, losses: list[Touch], inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    if claim.value != "span":
        return None
    for touch in losses[:1]:
        was_used = source.is_used(project.read_version(touch.path, touch.before), claim.subject)
        if was_used and inquiry.origins.precede(claim, touch):
            return Verdict(claim, DOUBTFUL, Evidence("symbol-unused", touch.commit, touch.path), held_at_origin=True)
    if not losses:
        project.gaps.extend(project.words.gaps)
    context = inquiry.context(claim)
    if project.words.holders(claim.subject) or tense.needs_no_subject(context) or tense.excuse(context):
        return None
    return Verdict(claim, UNKNOWN, Evidence("symbol-unknown"))
