"""Rules on [[links]]."""

import os
from collections.abc import Iterator

from memkeeper.core.paths import config_dir
from memkeeper.lint.findings import Finding, Fix, at
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.inline import Link
from memkeeper.memory.document import Document
from memkeeper.memory.names import fold
from memkeeper.memory.snapshot import GRAPH


def _unresolved(scope: LintScope) -> Iterator[tuple[Document, Link, str]]:
    """Each [[link]] that leads nowhere, with the file that was clearly meant, if any."""
    snapshot = scope.snapshot
    retired = {fold(name.rpartition("/")[2]) for name in snapshot.retired}
    unreadable = {fold(name) for name in snapshot.faults}
    for document in snapshot.documents.values():
        for link, target in zip(document.scan.links, snapshot.targets(document), strict=True):
            if link.wiki and not target and link.target[0] != "#" and fold(link.target) not in unreadable:
                # With an id beside it, a link names a Wikidata item whether or not it has a file here.
                if document.name.startswith(GRAPH) and document.text.startswith(" (Q", link.end):
                    continue
                if _is_skill(scope, link.target):
                    continue
                meant = "" if fold(link.target) in retired else snapshot.names.closest(link.target)
                is_another = meant == document.name or _numbered_words(link.target) != _numbered_words(meant)
                yield document, link, "" if is_another else meant


def _numbered_words(name: str) -> list[str]:
    """`phase-2b` is no slip for `phase-2`."""
    return [word for word in fold(name.partition("#")[0]).split("-") if any(map(str.isdigit, word))]


def _is_skill(scope: LintScope, written: str) -> bool:
    """Or a command, a subagent or a rule: the project's, or the user's own."""
    name = written.partition("#")[0].strip("/ ")
    homes = [config_dir()]
    if scope.project:
        homes.append(os.path.join(scope.project.root, ".claude"))
    places = [f"skills/{name}/SKILL.md", f"commands/{name}.md", f"agents/{name}.md", f"rules/{name}.md"]
    return any(os.path.isfile(os.path.join(home, place)) for home in homes for place in places)


def link_misspelt(scope: LintScope) -> Iterator[Finding]:
    """A `[[link]]` resolves to nothing, and exactly one memory is a letter away from it. A link may also name a skill.

    Example: `[[no-friday-deploy]]`, beside no-friday-deploys.md.

    Remedy: correct it, or run `memkeeper fix --unsafe`.
    """
    for document, link, meant in _unresolved(scope):
        if meant:
            name = scope.snapshot.documents[meant].stem
            fix = Fix(False, name, link.target_start, link.target_start + len(link.target.partition("#")[0]))
            fault = f"[[{link.target}]] leads nowhere"
            yield at(document, link.start, link.target, fault, f"change it to [[{name}]]", fix)


def link_dangling(scope: LintScope) -> Iterator[Finding]:
    """A `[[link]]` resolves to nothing. The client tells the model that this marks something worth writing later.

    Example: `[[release-checklist]]`, with no memory of that name.

    Remedy: write the memory, or take the brackets off.
    """
    for document, link, meant in _unresolved(scope):
        if not meant:
            yield at(document, link.start, link.target, f"[[{link.target}]] leads nowhere", "write it or unlink it")
