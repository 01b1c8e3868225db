"""Keep a document's links right when the files that they point at, or the document itself, get new names."""

from collections.abc import Iterator

from memkeeper.markdown.inline import Link
from memkeeper.markdown.splices import Splice, spliced
from memkeeper.memory.document import Document
from memkeeper.memory.entries import link_target
from memkeeper.memory.snapshot import Snapshot


def repointed(document: Document, link: Link, target: str, home: str) -> Iterator[Splice]:
    """Make one link, in a file that will be called `home`, lead to `target`. Its #heading stays."""
    path = link.target.partition("#")[0]
    new_path = target.removesuffix(".md") if link.wiki else link_target(home, target)
    if path.endswith("/"):
        new_path += "/"
    # A label that only spells out the file's name would name the wrong one.
    if not link.wiki and link.label == path and document.text.startswith(f"[{path}](", link.start):
        yield link.start + 1, link.start + 1 + len(path), new_path
    yield link.target_start, link.target_start + len(path), new_path


def text_at(home: str, snapshot: Snapshot, document: Document, renames: dict[str, str]) -> str:
    """The document's text as it has to read in a file called `home`, once the renames are made."""
    changes_folder = home.rpartition("/")[0] != document.name.rpartition("/")[0]
    splices: list[Splice] = []
    for link, target in snapshot.pointers(document):
        is_relative = bool(target) and not link.wiki and not link.target.startswith(("/", "~")) and ":" not in target
        if target in renames or (changes_folder and is_relative):
            splices += repointed(document, link, renames.get(target, target), home)
    return spliced(document.text, splices)
