"""Add entries to an index and take them out, leaving its headings, prose and order alone."""

import re

from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.inline import markup
from memkeeper.markdown.records import Link
from memkeeper.memory.document import Document
from memkeeper.memory.entries import entry_line
from memkeeper.memory.plan import Plan, Splice
from memkeeper.memory.snapshot import GRAPH, INDEX, Snapshot


def entry_span(index: Document, link: Link) -> tuple[int, int]:
    """An entry's line, with the lines it wraps onto and its sub-items, which make no sense without it."""
    start, end = index.line_span(link.start)
    start = max(start, body_start(index.text))
    indent = len(index.text[start:end]) - len(index.text[start:end].lstrip(" \t"))
    deeper = re.compile(rf"(?:[ \t]{{{indent + 1},}}\S.*\n?)*").match(index.text, end)
    return start, deeper.end() if deeper else end


def stands_alone(snapshot: Snapshot, index: Document, link: Link, leaving: set[str]) -> bool:
    """Whether the link opens an entry that can go, because it links to no other memory that stays."""
    if not index.scan.is_index or not index.is_entry(link):
        return False
    start, end = entry_span(index, link)
    others = {target for other, target in snapshot.pointers_between(index, start, end) if not other.wiki}
    return not (others & snapshot.documents.keys()) - leaving - {index.name}


def appending(document: Document, lines: list[str]) -> Splice:
    """A splice that adds list items at the end, or at the top if the end is inside an unclosed code fence."""
    text, newline = document.text, document.newline
    block = "".join(line + newline for line in lines)
    probe = markup(f"{text}\n\n[a](b)", body_start(text)).links
    if not probe or probe[-1].start < len(text):
        return body_start(text), body_start(text), block + newline
    last = text.removesuffix("\n").rpartition("\n")[2].lstrip("\ufeff")
    gap = newline * bool(last.strip() and not re.match(r"\s*[-*+] ", last))
    return len(text), len(text), newline * bool(last and not text.endswith("\n")) + gap + block


def list_memories(plan: Plan, names: set[str]) -> None:
    """Give each of these an entry, unless an index leads to it. Second indexes first, as they may list the rest."""
    for want_indexes in (True, False):
        snapshot = plan.snapshot
        documents = (snapshot.documents.get(name) for name in sorted(names - snapshot.listed))
        due = [d for d in documents if d and d.scan.is_index == want_indexes and not d.name.startswith(GRAPH)]
        if due and INDEX not in snapshot.faults:
            _add(plan, due)
            plan.steps += [f"Listed {document.name} in {INDEX}" for document in due]


def _add(plan: Plan, documents: list[Document]) -> None:
    index = plan.snapshot.documents.get(INDEX) or Document(INDEX, "", 0)
    # Each goes after the last entry of its type, which in an index with headings is the likeliest section.
    ends = {}
    for link, target in plan.snapshot.pointers(index):
        if target in plan.snapshot.documents and index.is_entry(link):
            start, end = entry_span(index, link)
            if index.text[start] in "-*+" and index.text[end - 1] == "\n":
                ends[plan.snapshot.documents[target].value("type")] = ends[""] = end
    groups: dict[int | None, list[str]] = {}
    for document in documents:
        groups.setdefault(ends.get(document.value("type"), ends.get("")), []).append(entry_line(INDEX, document))
    splices = [
        (end, end, "".join(line + index.newline for line in lines)) if end else appending(index, lines)
        for end, lines in groups.items()
    ]
    plan.edit(index, splices)
