"""A file or folder is said to be there."""

import os
import posixpath
import re
from collections.abc import Iterator

from memkeeper.claims import tense
from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.mentions import PLACEHOLDER, SOURCE_ENDINGS, Mention, without_braces
from memkeeper.claims.page import Page
from memkeeper.claims.paths import editing, locating, outside, proof, without_git
from memkeeper.claims.verdicts import BROKEN, DOUBTFUL, HOLDS, UNKNOWN, Claim, Evidence, Verdict
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.project.moves import Move

_FILE = lazy_regex(r"[^/]/.*\.[A-Za-z][A-Za-z0-9]{0,9}$")
# A URL, "a.ts/b.ts", ".js/.ts", "React/Next.js", or a template such as "pages/[Name]/".
_LOOK_ALIKE = lazy_regex(
    r"^[\w.-]+\.(?:com|org|net|io|dev|ai|app)/|\w\.\w+/[\w.-]+$|^(?:\.\w+/)+\.\w+$|^[A-Z]\w+/[A-Z]\w+\.js$|\["
)
_WRITTEN_BY_HAND = lazy_regex(rf"\.(?:{SOURCE_ENDINGS}|mdx?|html|s?css)$")
_ROUTED = lazy_regex(r"(?:^|/)(?:app|pages|routes)/")  # web frameworks name a URL after the folders below these
_MODULE_ENDINGS = (".ts", ".tsx", ".js", ".jsx")


def find(page: Page) -> Iterator[Claim]:
    """`value` is the one path meant, where the subject has braces."""
    for mention in page.paths:
        if "{" in mention.text:
            yield from (Claim("path", *mention, value=path) for path in without_braces(mention.text))
        else:
            yield Claim("path", *mention)


def judge(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    if not inquiry.is_about_project:
        return outside.judge(claim, inquiry)
    written = claim.value or claim.subject
    if written in inquiry.project.files.present.paths:
        return _present(claim, written, inquiry)
    candidates = _candidates(claim, inquiry)
    for reading, path in candidates:
        if verdict := _known(reading, path, inquiry):
            return verdict
    if claim.subject.startswith("@/") and (verdict := _as_an_import(claim, inquiry)):
        return verdict
    own = [(reading, path) for reading, path in candidates if reading.start == claim.start]
    if not own:
        return _under_another_name(claim, inquiry) or outside.judge(claim, inquiry)
    return _never_seen(*min(own, key=lambda candidate: len(candidate[0].subject)), inquiry)


def _candidates(claim: Claim, inquiry: Inquiry) -> list[tuple[Claim, str]]:
    """Each way to read the claim, with each path that it can then mean."""
    if claim.value:
        return [(claim, path) for path in locating.spellings(claim.value, inquiry)]
    found = []
    for reading in locating.readings(Mention(claim.start, claim.subject), inquiry):
        as_read = claim._replace(start=reading.start, subject=reading.text)
        found += [(as_read, path) for path in locating.spellings(reading.text, inquiry)]
    return found


def _as_an_import(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    """`@/ui/button` leaves out both the start of the path and its ending."""
    project = inquiry.project
    spellings = [claim.subject.removeprefix("@/") + ending for ending in _MODULE_ENDINGS]
    if any(map(project.files.present.ending_with, spellings)):
        return None
    former = [path for spelling in spellings for path in project.log.deleted.ending_with(spelling)]
    return Verdict(claim, DOUBTFUL, _perhaps(former[-1], project.moves.of(former[-1]))) if former else None


def _under_another_name(claim: Claim, inquiry: Inquiry) -> Verdict | None:
    """Another machine may call the project's folder anything, so only the end of the path can tell."""
    project = inquiry.project
    if not locating.is_machine_path(claim.subject) or project.probe(locating.on_this_machine(claim.subject)):
        return None
    parts = claim.subject.replace("\\", "/").split("/")
    for tail in ("/".join(parts[first:]) for first in range(3, len(parts) - 1)):
        if tail in project.files.present.paths:
            return Verdict(claim, HOLDS)
        if project.log.deletions(tail) and not any(part.startswith(".") for part in parts):
            return Verdict(claim, DOUBTFUL, _perhaps(tail, project.moves.of(tail)))
    return None


def _present(claim: Claim, path: str, inquiry: Inquiry) -> Verdict:
    if not inquiry.project.git.is_repo:
        return without_git.judge_present(claim, path, inquiry)
    if "/" not in claim.subject and not _WRITTEN_BY_HAND.search(path):  # package.json changes all the time
        return Verdict(claim, HOLDS)
    return Verdict(claim, HOLDS, files=(path,))


def _known(claim: Claim, path: str, inquiry: Inquiry) -> Verdict | None:
    """The verdict on a path that the project has, or once had."""
    project = inquiry.project
    if path in project.files.present.paths:
        return _present(claim, path, inquiry)
    if project.files.is_behind_flat_link(path) or locating.is_near_document(path, inquiry):
        return Verdict(claim, HOLDS)
    project.files.require_in_sight(path)
    deeper = project.files.present.ending_with(path)
    former = project.log.deleted.ending_with(path)
    if path in former:
        former = [path]
    elif locating.is_anchored(claim.subject):
        former = []
    if deeper:
        return _with_deeper_match(claim, path, deeper, path in former, inquiry)
    if former:
        return _gone(claim, former, inquiry)
    return None if project.git.is_repo else without_git.judge_seen_before(claim, path, inquiry)


def _with_deeper_match(claim: Claim, path: str, deeper: list[str], was_at_root: bool, inquiry: Inquiry) -> Verdict:
    """People leave out the start of a path. It is stale only if it meant the root, as it may have before a move."""
    if was_at_root and "/" in path:
        move = inquiry.project.moves.of(path)
        if locating.is_anchored(claim.subject) or inquiry.origins.precede(claim, move.deletion):
            if all(_arrived_with(other, move, inquiry) for other in deeper):
                return _gone(claim, [path], inquiry)
            return Verdict(claim, DOUBTFUL, _perhaps(path, move))
    if len(deeper) == 1:
        return _present(claim, deeper[0], inquiry)
    return Verdict(claim, HOLDS)


def _arrived_with(other: str, move: Move, inquiry: Inquiry) -> bool:
    """Whether the deeper path came no sooner than the one at the root went, so the text cannot have meant it."""
    touches = inquiry.project.log.touches(other)
    return other == move.successor or bool(touches and touches[0].order >= move.deletion.order)


def _gone(claim: Claim, former: list[str], inquiry: Inquiry) -> Verdict:
    project = inquiry.project
    moves = {path: project.moves.of(path) for path in former[-5:]}
    path = max(moves, key=lambda path: moves[path].deletion.order)
    move = moves[path]
    if project.files.is_behind_link(path):
        return Verdict(claim, HOLDS)
    project.files.require_in_sight(path)
    if project.files.is_ignored(path) and not _is_plain_move(move, inquiry):  # ignored files come and go
        return Verdict(claim, HOLDS)
    held = inquiry.origins.precede(claim, move.deletion)
    has_one_reading = len({other.successor or old for old, other in moves.items()}) == 1
    if _may_mean_something_else(claim, path, move, held and has_one_reading, inquiry):
        return Verdict(claim, UNKNOWN, _perhaps(path, move))
    commit = move.deletion.commit
    verdict = Verdict(claim, BROKEN, held_at_origin=held)
    if not move.successor and not _WRITTEN_BY_HAND.search(path) and project.words.is_a_string(path):
        return verdict._replace(state=UNKNOWN, evidence=Evidence("made-at-run-time", commit))
    if not move.successor:
        guess = _namesake(path, inquiry)
        replacement = guess and editing.replacement(claim, path, guess, inquiry)
        return verdict._replace(evidence=Evidence("deleted", commit, guess), replacement=replacement)
    replacement = editing.replacement(claim, path, move.successor, inquiry)
    is_proven = held and has_one_reading and proof.is_proven(claim, path, move, inquiry)
    wants_remark = is_proven or editing.remark_on(claim, inquiry)
    return verdict._replace(
        evidence=Evidence("renamed", commit, move.successor),
        replacement=replacement,
        remark=editing.remarking(claim, move, inquiry) if wants_remark else None,
        is_proven=is_proven,
        successors=(move.successor, replacement or move.successor),
    )


def _is_plain_move(move: Move, inquiry: Inquiry) -> bool:
    """And not a private file that left a sample behind."""
    is_sample = re.search(r"(?i)example|sample|template|\.dist\b|default", move.successor)
    return not is_sample and inquiry.project.moves.is_certain(move)


def _perhaps(path: str, move: Move) -> Evidence:
    if move.successor:
        return Evidence("perhaps-renamed", move.deletion.commit, move.successor)
    return Evidence("perhaps-gone", move.deletion.commit, path)


def _may_mean_something_else(claim: Claim, path: str, move: Move, surely_ours: bool, inquiry: Inquiry) -> bool:
    if locating.is_listed_under_another_folder(claim, path, inquiry):
        return True
    written = claim.subject.replace("\\", "/")
    if "/" not in written.rstrip("/"):
        # Many things have one name, and data files and folders of that name live outside git too.
        is_distinctive = path == written.rstrip("/") or _WRITTEN_BY_HAND.search(written)
        return not (surely_ours and is_distinctive)
    if re.fullmatch(r"[\w-]+(?:/[\w-]+)+", written) and _ROUTED.search(path.removesuffix(written)):
        return True
    return not move.successor and not surely_ours and tense.is_output(inquiry.context(claim))


def _namesake(path: str, inquiry: Inquiry) -> str:
    name = posixpath.basename(path)
    namesakes = inquiry.project.files.present.ending_with(name)
    return namesakes[0] if len(namesakes) == 1 and "." in name else ""


def _never_seen(claim: Claim, path: str, inquiry: Inquiry) -> Verdict | None:
    project = inquiry.project
    names_folder = claim.subject.endswith("/") and "/" in path and inquiry.page.is_quoted(claim.start)
    if not (_FILE.search(path) or names_folder) or re.search(PLACEHOLDER, path) or _LOOK_ALIKE.search(path):
        return None
    if claim.subject.startswith(("/", "@")) and path.partition("/")[0] not in project.files.present.paths:
        return None  # a server's path, a URL's or a package's
    context = inquiry.context(claim)
    is_an_import = claim.subject.startswith("@") and os.path.isabs(inquiry.document.name)  # it has a rule of its own
    if is_an_import or tense.needs_no_subject(context):
        return None
    if not project.git.is_repo:
        return without_git.judge_never_seen(claim, path, inquiry) or Verdict(claim, UNKNOWN, Evidence("never-here"))
    if project.files.is_ignored(path) or project.is_elsewhere(path):
        return None
    project.gaps.extend(project.log.gaps)
    if namesake := _source_of_that_name(path, inquiry):
        return Verdict(claim, DOUBTFUL, Evidence("misplaced", place=namesake), successors=(namesake,))
    is_in_our_folder = posixpath.dirname(path) in project.files.present.paths
    is_plain = not tense.is_tentative(context) and not tense.excuse(context)
    return Verdict(claim, DOUBTFUL if is_in_our_folder and is_plain else UNKNOWN, Evidence("never-here"))


def _source_of_that_name(path: str, inquiry: Inquiry) -> str:
    """The one source file of that name, for a path whose folders are wrong."""
    return _namesake(path, inquiry) if re.search(rf"\.(?:{SOURCE_ENDINGS})$", path) else ""
