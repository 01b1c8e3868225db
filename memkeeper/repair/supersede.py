"""Retire memories in favour of another, and send their readers to that one."""

import posixpath
import re
from collections.abc import Iterator

from memkeeper.core.errors import Refused
from memkeeper.markdown.inline import Link, Span, covers
from memkeeper.memory.document import Document
from memkeeper.memory.listing import entry_span, list_memories
from memkeeper.memory.mentions import mentions
from memkeeper.memory.names import is_named_by_type
from memkeeper.memory.plan import Plan, spliced
from memkeeper.memory.snapshot import Snapshot
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.project import Project
from memkeeper.repair import report
from memkeeper.repair.links import repointed
from memkeeper.repair.retire import retire
from memkeeper.repair.unlink import Rewrite

_STANDS_BARE = r"[\w./-]+"  # any other name could break the sentence or the YAML around it


def supersede(plan: Plan, names: list[str], reason: str, successor: str, project: Project | None) -> None:
    if successor in names:
        raise Refused(f"{successor} cannot replace itself.")
    snapshot = plan.snapshot
    markers = []
    for document in snapshot.documents.values():
        if document.name not in (*names, successor):  # what the successor says of them is about them
            markers += _repoint(plan, snapshot, document, set(names), successor, project)
    retire(plan, names, f"{reason.rstrip('. ')}. Replaced by {successor}")
    report.add(plan, report.RETIRED, markers)
    list_memories(plan, {successor})


def _repoint(
    plan: Plan, snapshot: Snapshot, document: Document, leaving: set[str], successor: str, project: Project | None
) -> list[str]:
    """Returns the markers with which `restore` points them back."""
    rewrite = Rewrite(document)
    links = set(document.scan.links)
    markers = []
    for link, target in _references_to_follow(snapshot, document, leaving, successor):
        if link in links:
            new = _new_link(document, link, successor)
        elif _can_follow(link.target, successor, project):
            new = _new_name(link.target, target, successor)
        else:
            plan.steps.append(f"Left {link.target} in {document.name}:{document.line_number(link.start)}. Check it")
            continue
        markers.append(report.marker_line(kind="repointed", memory=target, **rewrite.replace_link(link, new)))
    if markers:
        plan.edit(document, rewrite.splices)
        plan.steps.append(f"Pointed {document.name} at {successor}")
    return markers


def _references_to_follow(
    snapshot: Snapshot, document: Document, leaving: set[str], successor: str
) -> Iterator[tuple[Link, str]]:
    """Not an index's entry, which tells what the old memory said, nor a sentence that sets the two side by side."""
    references = _references(snapshot, document, leaving)
    if not references:
        return
    entries = _entries(snapshot, document, leaving)
    beside_successor = {document.passage_at(link.start) for link, _ in _references(snapshot, document, {successor})}
    for link, target in references:
        takes_its_target_from_a_definition = link.target_start not in range(link.start, link.end)
        if takes_its_target_from_a_definition or covers(entries, link.start):
            continue
        if document.passage_at(link.start) not in beside_successor:
            yield link, target


def _references(snapshot: Snapshot, document: Document, names: set[str]) -> list[tuple[Link, str]]:
    """The links to those memories, and their bare names."""
    links = zip(document.scan.links, snapshot.targets(document), strict=True)
    found = [(link, target) for link, target in links if target in names]
    for name in names & snapshot.documents.keys():
        found += [(link, name) for link in mentions(snapshot, document, snapshot.documents[name])]
    return sorted(found)


def _entries(snapshot: Snapshot, document: Document, leaving: set[str]) -> list[Span]:
    if not document.scan.is_index:
        return []
    own = [link for link, target in snapshot.pointers(document) if target in leaving and document.is_entry(link)]
    return [entry_span(document, link) for link in own]


def _new_link(document: Document, link: Link, successor: str) -> str:
    splices = repointed(document, link, successor, document.name)
    within_link = [(start - link.start, end - link.start, new) for start, end, new in splices]
    return spliced(document.text[link.start : link.end], within_link)


def _new_name(written: str, old: str, successor: str) -> str:
    """Written the way that the old one was."""
    if not written.endswith(".md"):
        return successor.removesuffix(".md") if is_named_by_type(successor) else successor
    return written.removesuffix(old) + successor if written.endswith(old) else successor


def _can_follow(written: str, successor: str, project: Project | None) -> bool:
    """Only a name that can mean nothing else: `rate-limiting` is also a word, and `user_role` may be a column."""
    if not project or not re.fullmatch(_STANDS_BARE, successor):
        return False
    try:
        if written.endswith(".md"):
            return "/" in written or not _is_a_project_file(written, project)
        return is_named_by_type(written) and not project.words.holders(written)
    except NoAnswer:
        return False


def _is_a_project_file(name: str, project: Project) -> bool:
    """A memory folder that is committed holds none of the project's own files."""
    folders = [posixpath.dirname(path) for path in project.files.present.ending_with(name)]
    return any(posixpath.join(folder, "MEMORY.md") not in project.files.present.paths for folder in folders)
