"""Say beside each reference to a memory that leaves where its reader should go now.

The author's words stay, since "Never follow deploy.md" is not true of the successor.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.markdown import marks
from memkeeper.markdown.commands import has_shell_syntax
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import Link, covers
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target, plain
from memkeeper.memory.listing import entry_span, stands_alone
from memkeeper.memory.mentions import mentions
from memkeeper.memory.names import is_named_by_type
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.project import Project
from memkeeper.repair import report
from memkeeper.repair.retire import retire
from memkeeper.repair.unlink import Rewrite

_STANDS_BARE = r"[\w./~-]+"  # any other name could break the sentence or the YAML around it
_REST_OF_A_NAME = re.compile(marks.LOCATION)


class Successor(NamedTuple):
    relation: str  # as a mark words it
    name: str  # a memory's name, or a rule's path


def retire_for(plan: Plan, names: list[str], reason: str, successor: Successor, project: Project | None) -> None:
    snapshot = plan.snapshot
    markers = []
    for document in snapshot.documents.values():
        if document.name not in (*names, successor.name):  # what the successor says of them is about them
            markers += _redirect(plan, snapshot, document, set(names), successor, project)
    retire(plan, names, reason)
    report.add(plan, report.RETIRED, markers)


def _redirect(
    plan: Plan, snapshot: Snapshot, document: Document, leaving: set[str], successor: Successor, project: Project | None
) -> list[str]:
    """Returns the markers with which `restore` takes the marks out."""
    rewrite = Rewrite(document)
    links = set(document.scan.links)
    markers = []
    for link, target in _references_to_mark(snapshot, document, leaving, successor.name):
        is_link = link in links
        if is_link or _can_mark(document, link, successor, project):
            mark = marks.mark(successor.relation, _way_to(successor, document, link, is_link))
            edit = rewrite.turn_into_text(link if is_link else _whole_name(document, link), mark)
            markers.append(report.marker_line(kind="repointed", memory=target, **edit))
        else:
            plan.steps.append(f"Left {link.target} in {document.name}:{document.line_number(link.start)}. Check it")
    if markers:
        plan.edit(document, rewrite.splices)
        plan.steps.append(f"Pointed {document.name} at {successor.name}")
    return markers


def _references_to_mark(
    snapshot: Snapshot, document: Document, leaving: set[str], successor: str
) -> Iterator[tuple[Link, str]]:
    """Not in an index's entry that leaves too, nor in a sentence that sets the two side by side."""
    references = _references(snapshot, document, leaving)
    if not references:
        return
    pointers = [link for link, target in snapshot.pointers(document) if target in leaving]
    entries = [entry_span(document, link) for link in pointers if stands_alone(snapshot, document, link, leaving)]
    beside_successor = {document.passage_at(link.start) for link, _ in _references(snapshot, document, {successor})}
    for link, target in references:
        if not covers(entries, link.start) and document.passage_at(link.start) not in beside_successor:
            yield link, target


def _references(snapshot: Snapshot, document: Document, names: set[str]) -> list[tuple[Link, str]]:
    """The links to those memories, and their bare names."""
    links = zip(document.scan.links, snapshot.targets(document), strict=True)
    found = [(link, target) for link, target in links if target in names]
    for name in names & snapshot.documents.keys():
        found += [(link, name) for link in mentions(snapshot, document, snapshot.documents[name])]
    return sorted(found)


def _whole_name(document: Document, name: Link) -> Link:
    """With its backticks, or its heading or line number."""
    text = document.text
    rest = _REST_OF_A_NAME.match(text, name.end)
    assert rest
    start, end = name.start, rest.end()
    while text.endswith("`", 0, start) and text.startswith("`", end):
        start, end = start - 1, end + 1
    return name._replace(start=start, end=end, label=text[start:end])


def _way_to(successor: Successor, document: Document, reference: Link, is_link: bool) -> str:
    """Written the way that the reference was, where the successor's name allows that."""
    if successor.relation == marks.PROMOTED:
        return plain(f"`{successor.name}`")
    stands_bare = re.fullmatch(_STANDS_BARE, successor.name)
    path = link_target(document.name, successor.name)
    if stands_bare and reference.wiki:
        return f"[[{successor.name.removesuffix('.md')}]]"
    return path if stands_bare and not is_link else f"[{path}]({path})"


def _can_mark(document: Document, name: Link, successor: Successor, project: Project | None) -> bool:
    is_in_frontmatter = name.start < body_start(document.text)
    if is_in_frontmatter and not re.fullmatch(_STANDS_BARE, successor.name):
        return False
    whole = _whole_name(document, name)
    is_in_command = not whole.label.startswith("`") and has_shell_syntax(document.text, whole.start, whole.end)
    if is_in_command or marks.is_marked(document.text, whole.end):
        return False
    return project is not None and _means_only_the_memory(name.target, project)


def _means_only_the_memory(written: str, project: Project) -> bool:
    """`rate-limiting` is also a word, and `user_role` may be a column."""
    try:
        if written.endswith(".md"):
            return "/" in written or not _is_a_project_file(written, project)
        return is_named_by_type(written) and not project.words.holders(written)
    except NoAnswer:
        return False


def _is_a_project_file(name: str, project: Project) -> bool:
    """A committed memory folder holds none of the project's own files, and nor does the folder of its rules."""
    folders = {posixpath.dirname(path) for path in project.files.present.ending_with(name)} - {".claude/rules"}
    return any(posixpath.join(folder, "MEMORY.md") not in project.files.present.paths for folder in folders)
