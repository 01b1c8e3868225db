"""Copy in the memory that a project left under its old path."""

import os
import re

from memkeeper.claude.folders import projects_dir, same_file, slug
from memkeeper.errors import MemkeeperError, Refused
from memkeeper.memory.document import Document
from memkeeper.memory.listing import list_memories
from memkeeper.memory.plan import Content, Plan, read_content, same_bytes, spliced
from memkeeper.memory.snapshot import GRAPH, INDEX, MAX_FILE_BYTES, Snapshot
from memkeeper.repair.merge import repointed
from memkeeper.repair.pieces import Piece, gap, pieces_of, under_their_headings
from memkeeper.text import count

_ADOPTED = "## From the old folder"


def find_old_folder(given: str) -> str:
    """From the memory folder itself, the folder above it, or the project's old path."""
    path = os.path.abspath(os.path.expanduser(given))
    for folder in (os.path.join(projects_dir(), slug(path), "memory"), os.path.join(path, "memory"), path):
        named_so = os.path.basename(folder) == "memory" and os.path.isdir(folder)
        if named_so or os.path.isfile(os.path.join(folder, INDEX)):
            return folder
    raise MemkeeperError(f"There is no memory folder at or for {path}.")


def adopt(plan: Plan, folder: str) -> None:
    if same_file(folder, plan.folder):
        raise Refused("That is this project's own memory folder.")
    old = Snapshot.read(folder)
    merge_index = INDEX in old.documents and INDEX in plan.snapshot.documents
    names = sorted({*old.documents, *old.others} - ({INDEX} if merge_index else set()))
    contents = {name: content for name in names if (content := _original(plan, folder, name))}
    homes = {name: _home(plan, name, content) for name, content in contents.items()}
    renames = {name: home for name, home in homes.items() if home != name}
    for name, content in contents.items():
        if document := old.documents.get(name):
            content = content._replace(data=_text(old, document, renames).encode())
        if not plan.content(homes[name]):
            plan.put(homes[name], content)
    if plan.changes:
        plan.steps.append(f"Copied {count(len(plan.changes), 'file')} from {folder}")
        plan.steps += [f"Copied {name} as {home}, since the name was taken" for name, home in renames.items()]
    if merge_index:
        _merge_index(plan, Document(INDEX, _text(old, old.documents[INDEX], renames), 0))
    list_memories(plan, set(homes.values()))


def _original(plan: Plan, folder: str, name: str) -> Content | None:
    path = os.path.realpath(os.path.join(folder, name))
    if os.path.isfile(path) and os.path.getsize(path) <= MAX_FILE_BYTES:
        return read_content(path)
    plan.steps.append(f"Left {name} behind: it is not a file, or is too large")
    return None


def _home(plan: Plan, name: str, content: Content) -> str:
    """Its own name, unless a different file has that. A copy from an earlier run is found again."""
    stem, extension = os.path.splitext(name)
    for option in (name, *(f"{stem}-{number}{extension}" for number in range(2, 1000))):
        there = plan.content(option)
        copied = there and there.mtime_ns == content.mtime_ns and _unnumbered(there) == _unnumbered(content)
        if not there or same_bytes(there, content) or copied or name == f"{GRAPH}INDEX.md":
            return option
    return plan.free_name(name)


def _unnumbered(content: Content) -> bytes:
    """Without the -2 that an earlier run put into links."""
    return re.sub(rb"(?<=\D)-[2-9](?=\]\]|\||\.md[)#])", b"", content.data)


def _text(old: Snapshot, document: Document, renames: dict[str, str]) -> str:
    return spliced(document.text, repointed(old, document, renames, document.name))


def _merge_index(plan: Plan, old: Document) -> None:
    """Add what the old index says that this one does not, under its own headings."""
    index = plan.snapshot.documents[INDEX]
    known = {_meaning(piece) for piece in pieces_of(plan.snapshot, index)}
    pieces = pieces_of(plan.snapshot.updated({INDEX: old}), old)
    new = [
        piece
        for piece in pieces
        if piece.kind not in ("title", "heading") and piece.text.strip() and _meaning(piece) not in known
    ]
    if new:
        has_headings = any(piece.above for piece in pieces_of(plan.snapshot, index)) and not new[0].above
        lead = gap(index.text, index.newline) + f"{_ADOPTED}{index.newline * 2}" * has_headings
        added = re.sub(r"\r?\n", index.newline, under_their_headings(new, "\n"))
        plan.write(INDEX, index.text + lead + added)
        plan.steps.append(f"Added the old index's lines to {INDEX}")


def _meaning(piece: Piece) -> tuple[str, ...]:
    """The same words under another heading say something else."""
    words = (" ".join(part.text.split()) for part in (*piece.above, piece))
    return tuple(text for text in words if text != _ADOPTED)
