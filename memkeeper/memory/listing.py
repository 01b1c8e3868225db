"""Add entries to an index and take them out, leaving its headings, prose and order alone."""

import re
from collections.abc import Iterator

from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import markup
from memkeeper.markdown.records import Link
from memkeeper.memory.document import Document
from memkeeper.memory.entries import entry_line
from memkeeper.memory.plan import Plan, Splice
from memkeeper.memory.snapshot import GRAPH, INDEX, Snapshot

_ANY_TYPE = ""


def entry_span(index: Document, link: Link) -> tuple[int, int]:
    """An entry's line, with the lines it wraps onto and its sub-items, which make no sense without it."""
    start, end = index.line_span(link.start)
    start = max(start, body_start(index.text))
    line = index.text[start:end]
    indent = len(line) - len(line.lstrip(" \t"))
    deeper = re.compile(rf"(?:[ \t]{{{indent + 1},}}\S.*\n?)*").match(index.text, end)
    if deeper:
        end = deeper.end()
    return start, end


def links_by_name(index: Document) -> Iterator[tuple[Link, str]]:
    """The links of a past version of an index, each with the file it meant. No folder is at hand to resolve them."""
    for link in index.scan.links:
        if link.wiki:
            yield link, link.target.partition("#")[0].removesuffix(".md") + ".md"
        else:
            yield link, index.target(link)
    for link in index.scan.named_files:
        yield link, index.sibling(link.target)


def stands_alone(snapshot: Snapshot, index: Document, link: Link, leaving: set[str]) -> bool:
    """Whether the link opens an entry that can go, because it links to no other memory that stays."""
    if not index.scan.is_index or not index.is_entry(link):
        return False
    start, end = entry_span(index, link)
    others = {target for other, target in snapshot.pointers_between(index, start, end) if not other.wiki}
    staying = {name for name in others if name in snapshot.documents and name not in leaving}
    return staying <= {index.name}


def appending(document: Document, lines: list[str]) -> Splice:
    """A splice that adds list items at the end, or at the top if the end is inside an unclosed code fence."""
    text = document.text
    newline = document.newline
    block = "".join(line + newline for line in lines)
    probe = markup(f"{text}\n\n[a](b)", body_start(text)).links
    if not probe or probe[-1].start < len(text):
        return body_start(text), body_start(text), block + newline
    last_line = text.removesuffix("\n").rpartition("\n")[2].lstrip("\ufeff")
    lead = ""
    if last_line and not text.endswith("\n"):
        lead += newline
    if last_line.strip() and not re.match(r"\s*[-*+] ", last_line):
        lead += newline
    return len(text), len(text), lead + block


def list_memories(plan: Plan, names: set[str]) -> None:
    """Give each of these an entry, unless an index leads to it. Second indexes first, as they may list the rest."""
    if INDEX in plan.snapshot.faults:
        return
    _add_entries(plan, [document for document in _unlisted(plan.snapshot, names) if document.scan.is_index])
    _add_entries(plan, [document for document in _unlisted(plan.snapshot, names) if not document.scan.is_index])


def _unlisted(snapshot: Snapshot, names: set[str]) -> list[Document]:
    unlisted = (names & snapshot.documents.keys()) - snapshot.listed
    return [snapshot.documents[name] for name in sorted(unlisted) if not name.startswith(GRAPH)]


def _add_entries(plan: Plan, documents: list[Document]) -> None:
    """Each goes after the last entry of its type, which in an index with headings is the likeliest section."""
    if not documents:
        return
    index = plan.snapshot.documents.get(INDEX) or Document(INDEX, "", 0)
    ends = _last_entry_ends(plan.snapshot, index)
    lines_by_place: dict[int | None, list[str]] = {}
    for document in documents:
        place = ends.get(document.value("type"), ends.get(_ANY_TYPE))
        lines_by_place.setdefault(place, []).append(entry_line(INDEX, document))
    plan.edit(index, [inserting(index, place, lines) for place, lines in lines_by_place.items()])
    plan.steps += [f"Listed {document.name} in {INDEX}" for document in documents]


def _last_entry_ends(snapshot: Snapshot, index: Document) -> dict[str, int]:
    """By the type of the memory listed."""
    ends = {}
    for link, target in snapshot.pointers(index):
        if target not in snapshot.documents or not index.is_entry(link):
            continue
        start, end = entry_span(index, link)
        if index.text[start] in "-*+" and index.text[end - 1] == "\n":
            ends[snapshot.documents[target].value("type")] = end
            ends[_ANY_TYPE] = end
    return ends


def inserting(document: Document, place: int | None, lines: list[str]) -> Splice:
    """A splice that adds list items at a place, or with none at the end."""
    if place is None:
        return appending(document, lines)
    return place, place, "".join(line + document.newline for line in lines)
