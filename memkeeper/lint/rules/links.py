"""Rules on [[links]]."""

from collections.abc import Iterator

from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding, Fix, at
from memkeeper.markdown.records import Link
from memkeeper.memory.document import Document
from memkeeper.memory.names import fold
from memkeeper.memory.snapshot import GRAPH


def _unresolved(check: Check) -> Iterator[tuple[Document, Link, str]]:
    """Each [[link]] that leads nowhere, with the file that was clearly meant, if any."""
    snapshot = check.snapshot
    retired = {fold(name.rpartition("/")[2]) for name in snapshot.retired}
    unreadable = {fold(name) for name in snapshot.faults}
    for document in snapshot.documents.values():
        for link, target in zip(document.scan.links, snapshot.targets(document), strict=True):
            if link.wiki and not target and link.target[0] != "#" and fold(link.target) not in unreadable:
                # With an id beside it, a link names a Wikidata item whether or not it has a file here.
                if document.name.startswith(GRAPH) and document.text.startswith(" (Q", link.end):
                    continue
                meant = "" if fold(link.target) in retired else snapshot.names.closest(link.target)
                yield document, link, "" if meant == document.name else meant


def link_misspelt(check: Check) -> Iterator[Finding]:
    """A `[[link]]` resolves to nothing, and exactly one memory is a letter away from it.

    Example: `[[no-friday-deploy]]`, beside no-friday-deploys.md.

    Remedy: correct it, or run `memkeeper fix --unsafe`.
    """
    for document, link, meant in _unresolved(check):
        if meant:
            name = check.snapshot.documents[meant].stem
            fix = Fix(False, name, link.target_start, link.target_start + len(link.target.partition("#")[0]))
            message = f"[[{link.target}]] leads nowhere; change it to [[{name}]]"
            yield at(document, link.start, link.target, message, fix)


def link_dangling(check: Check) -> Iterator[Finding]:
    """A `[[link]]` resolves to nothing. The client tells the model that this marks something worth writing later.

    Example: `[[release-checklist]]`, with no memory of that name.

    Remedy: write the memory, or take the brackets off.
    """
    for document, link, meant in _unresolved(check):
        if not meant:
            yield at(document, link.start, link.target, f"[[{link.target}]] leads nowhere; write it or unlink it")
