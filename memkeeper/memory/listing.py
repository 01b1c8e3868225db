"""Add entries to an index and take them out, leaving its headings, prose and order alone."""

from collections.abc import Iterator

from memkeeper.markdown.blocks import LIST_ITEM
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import Link, markup
from memkeeper.markdown.splices import Splice
from memkeeper.memory.document import Document
from memkeeper.memory.entries import entry_line
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import GRAPH, INDEX, Snapshot

_ANY_TYPE = ""


def entry_span(index: Document, link: Link) -> tuple[int, int]:
    """An entry's line, with the lines it wraps onto and its sub-items, which make no sense without it."""
    start, end = index.line_span(link.start)
    indent = _indent(index.text[start:end])
    while end < len(index.text):
        following = _next_filled_line(index, end)
        line = index.text[slice(*following)]
        is_after_gap = following[0] > end
        if not line.strip() or _indent(line) <= indent or (is_after_gap and not LIST_ITEM.match(line)):
            break
        end = following[1]
    return start, end


def _next_filled_line(index: Document, offset: int) -> tuple[int, int]:
    start, end = index.line_span(offset)
    while end < len(index.text) and not index.text[start:end].strip():
        start, end = index.line_span(end)
    return start, end


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip(" \xa0"))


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
    last_line = text.removesuffix(newline).rpartition(newline[-1])[2]
    lead = ""
    if last_line and not text.endswith(newline[-1]):
        lead += newline
    if last_line.strip() and not LIST_ITEM.match(last_line):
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
    last_entries = _last_entries(plan.snapshot, index)
    lines_by_place: dict[int | None, list[str]] = {}
    for document in documents:
        place, marker = last_entries.get(document.value("type")) or last_entries.get(_ANY_TYPE) or (None, "- ")
        line = marker + entry_line(INDEX, document).removeprefix("- ")
        lines_by_place.setdefault(place, []).append(line)
    plan.edit(index, [inserting(index, place, lines) for place, lines in lines_by_place.items()])
    plan.steps += [f"Listed {document.name} in {INDEX}" for document in documents]


def _last_entries(snapshot: Snapshot, index: Document) -> dict[str, tuple[int | None, str]]:
    """Where the last entry of each type of memory ends, with its indent and bullet. None is the end of the file."""
    found: dict[str, tuple[int | None, str]] = {}
    end = 0
    for link, target in snapshot.pointers(index):
        marker = index.entry_marker(link)
        is_sub_item = link.start < end
        if target not in snapshot.documents or not marker or is_sub_item or not LIST_ITEM.match(marker):
            continue
        _, end = entry_span(index, link)
        place = end if index.text[end - 1] in "\r\n" else None
        found[snapshot.documents[target].value("type")] = found[_ANY_TYPE] = place, marker
    return found


def inserting(document: Document, place: int | None, lines: list[str]) -> Splice:
    """A splice that adds list items at a place, or with none at the end."""
    if place is None:
        return appending(document, lines)
    return place, place, "".join(line + document.newline for line in lines)
