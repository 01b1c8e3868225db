"""What a sentence about open work names, which the project lacked when it was written and has now."""

import posixpath
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from memkeeper.claims.inquiry import Inquiry
from memkeeper.claims.kinds import script
from memkeeper.claims.paths.locating import present_file
from memkeeper.claims.verdicts import Claim
from memkeeper.project import manifests, source
from memkeeper.project.log import Touch

_MAX_HOLDERS = 12  # a name that is in more files is no one piece of work


class Arrival(NamedTuple):
    what: str
    touch: Touch


def first_arrival(claim: Claim, inquiry: Inquiry) -> Arrival | None:
    if not inquiry.project.git.is_repo:
        return None
    arrivals = chain(_paths(claim, inquiry), _names(claim, inquiry), _scripts(claim, inquiry))
    return next((one for one in arrivals if not inquiry.origins.may_be_in_hand(claim, one.touch)), None)


def _paths(claim: Claim, inquiry: Inquiry) -> Iterator[Arrival]:
    for mention in inquiry.page.paths:
        path = present_file(mention.text, inquiry) if claim.start <= mention.start < claim.end else ""
        if path and not inquiry.is_memory(path) and (birth := _later_birth(claim, path, inquiry)):
            yield Arrival(path, birth)


def _later_birth(claim: Claim, path: str, inquiry: Inquiry) -> Touch | None:
    """A file that came by a move is no new work."""
    project = inquiry.project
    touches = project.log.touches(path)
    if not touches or not inquiry.origins.is_later(claim, touches[0].commit):
        return None
    was_elsewhere = project.log.deleted.ending_with(posixpath.basename(path))
    return None if was_elsewhere or project.moves.touches_before(touches[0]) else touches[0]


def _names(claim: Claim, inquiry: Inquiry) -> Iterator[Arrival]:
    words = inquiry.project.words
    for start, name in inquiry.identifiers_beside(claim):
        holders = words.holders(name) if claim.start <= start < claim.end else []
        is_own = len(holders) <= _MAX_HOLDERS and any(source.is_declared(words.text(path), name) for path in holders)
        if is_own and (entry := _later_entry(claim, name, holders, inquiry)):
            yield Arrival(f"{name} in {entry.path}", entry)


def _scripts(claim: Claim, inquiry: Inquiry) -> Iterator[Arrival]:
    project = inquiry.project
    for named in script.find(inquiry.page) if re.search("npm|yarn|bun|make|just", claim.subject) else ():
        if claim.start <= named.start < claim.end:
            candidates = filter(manifests.is_manifest, project.files.all)
            holders = [path for path in candidates if (named.value, named.subject) in project.declared.by(path)]
            if entry := _later_entry(claim, named.subject, holders, inquiry):
                yield Arrival(f"{named.subject} in {entry.path}", entry)


def _later_entry(claim: Claim, name: str, holders: list[str], inquiry: Inquiry) -> Touch | None:
    """The change that first brought the name into one of these files, if none had it when the claim was written."""
    project = inquiry.project
    entries = []
    for path in holders:
        later = [touch for touch in project.log.touches(path) if inquiry.origins.is_later(claim, touch.commit)]
        if not later or source.is_used(project.read_version(path, later[0].before), name):
            return None
        with_name = (touch for touch in later if source.is_used(project.read_version(path, touch.after), name))
        if entry := next(with_name, None):
            entries.append(entry)
    first = min(entries, key=lambda touch: (touch.order, source.is_auxiliary(touch.path)), default=None)
    return None if not first or _came_from_another_file(name, first, inquiry) else first


def _came_from_another_file(name: str, entry: Touch, inquiry: Inquiry) -> bool:
    project = inquiry.project
    others = (touch for touch in project.log.touches_of(entry.commit) if source.is_code(touch.path))
    return any(source.is_used(project.read_version(touch.path, touch.before), name) for touch in others)
