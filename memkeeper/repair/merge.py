"""Fold memories into one."""

import re
from collections.abc import Iterator

from memkeeper.core.errors import Refused
from memkeeper.markdown import marks
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import Link
from memkeeper.markdown.splices import Splice
from memkeeper.memory.document import Document
from memkeeper.memory.entries import plain
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import Snapshot
from memkeeper.project.project import Project
from memkeeper.repair.links import repointed, text_at
from memkeeper.repair.supersede import supersede
from memkeeper.triggers.syntax import declaration_in


def merge(plan: Plan, keep: str, others: list[str], body: str | None, project: Project | None) -> None:
    before = plan.snapshot
    _check(before, keep, others)
    survivor = before.documents[keep]
    if body is None:
        plan.write(keep, _with_text_of(before, survivor, others))
    else:
        plan.write(keep, _with_body(survivor, body))
    after = plan.snapshot
    if _header(after.documents[keep]) == _header(survivor):  # in new frontmatter, a reader has chosen the triggers
        _check_triggers(survivor, [before.documents[name] for name in others])
    leaving = set(others)
    for document in after.documents.values():
        if document.name not in leaving:
            plan.edit(document, _mended_links(before, after, document, keep, leaving))
    plan.steps.append(f"Merged {', '.join(others)} into {keep}")
    supersede(plan, others, "Merged", keep, project, marks.MERGED)


def _check(snapshot: Snapshot, keep: str, others: list[str]) -> None:
    if keep in others:
        raise Refused(f"{keep} cannot be merged into itself.")
    memories = {memory.name for memory in snapshot.memories}
    for name in (keep, *others):
        if name not in memories:
            raise Refused(f"{name} is an index or an entity, and only memories can be merged.")


def _check_triggers(survivor: Document, others: list[Document]) -> None:
    """Only text is merged, so a rule would no longer stop anything."""
    for other in others:
        lost = _triggers(other) - _triggers(survivor)
        if lost:
            raise Refused(
                f"{other.name} has a trigger that {survivor.name} lacks ({min(lost)}), so nothing was changed.",
                f"Copy it into {survivor.name} first, or merge them the other way round.",
            )


def _triggers(memory: Document) -> set[str]:
    declaration = declaration_in(memory.text)
    return set(map(str, declaration.triggers)) if declaration else set()


def _header(memory: Document) -> str:
    return memory.text[: body_start(memory.text)]


def _with_body(survivor: Document, body: str) -> str:
    given = survivor.with_own_line_ends(body.strip("\r\n") + "\n")
    brings_frontmatter = body_start(given) > 0
    if brings_frontmatter:
        return given
    header = _header(survivor)
    if header:
        header += survivor.newline
    return header + given


def _with_text_of(snapshot: Snapshot, survivor: Document, others: list[str]) -> str:
    text = survivor.text
    newline = survivor.newline
    said = _paragraphs(survivor.body) | _paragraphs(survivor.value("description"))
    for name in others:
        other = snapshot.documents[name]
        moved = text_at(survivor.name, snapshot, other, {})
        parts = [other.value("description"), moved[body_start(moved) :]]
        new = [survivor.with_own_line_ends(part.strip("\r\n")) for part in parts if not _paragraphs(part) <= said]
        if new:
            text = (newline * 2).join([text.rstrip("\r\n"), f"## From {plain(other.stem)}", *new]) + newline
            said = said.union(*map(_paragraphs, new))
    return text


def _paragraphs(text: str) -> set[str]:
    return {" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text)} - {""}


def _mended_links(
    before: Snapshot, after: Snapshot, document: Document, keep: str, leaving: set[str]
) -> Iterator[Splice]:
    for link, target in after.pointers(document):
        # New frontmatter can give the survivor another `name` than the one that a [[link]] used.
        lost_its_name = link.wiki and not target and before.names.resolve(link.target) == keep
        if document.name == keep and (target == keep or target in leaving or lost_its_name):
            yield from _as_text(document, link, keep)
        elif lost_its_name:
            yield from repointed(document, link, keep, document.name)


def _as_text(survivor: Document, link: Link, keep: str) -> Iterator[Splice]:
    """A link between merged memories would send the reader to the file at hand. One to a heading is still of use."""
    if "#" in link.target or link.is_definition:
        yield from repointed(survivor, link, keep, keep)
    else:
        yield link.start, link.end, link.label or link.target
