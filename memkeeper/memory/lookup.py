"""The file that a FILE argument means: a file name, a stem, a `name`, or a path into the folder."""

import contextlib
import os

from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import some
from memkeeper.memory.snapshot import Snapshot, is_live, read_document


def resolve(snapshot: Snapshot, written: str) -> str:
    name = written
    if os.path.isfile(written) or os.path.isabs(written):
        name = snapshot.local_name(os.path.abspath(written).replace(os.sep, "/"))
    if name in snapshot.documents or name in snapshot.faults:
        return name
    leads_elsewhere = os.path.isabs(written) or ".." in written  # folding would turn "../notes.md" into "notes"
    found = [] if leads_elsewhere else snapshot.names.matches(written)
    if len(found) == 1:
        return found[0]
    if found:
        raise MemkeeperError(f"{written} can mean several files: {some(found)}.", "Give one of those names.")
    guess = snapshot.names.closest(written)
    hint = f"Did you mean {guess}?" if guess else ""
    raise MemkeeperError(f"There is no memory {written} in {snapshot.folder}.", hint)


def resolve_all(snapshot: Snapshot, written: tuple[str, ...], readable: bool = True) -> list[str]:
    names = list(dict.fromkeys(resolve(snapshot, name) for name in written))
    for name in names:
        if readable and name in snapshot.faults:
            raise MemkeeperError(f"{name} cannot be read: {snapshot.faults[name]}.")
    return names


def snapshot_of(folder: str, written: tuple[str, ...]) -> tuple[Snapshot, list[str] | None]:
    """A snapshot that has these files, and their names. Plain file names are read without the rest of the folder."""
    if not written:
        return Snapshot.read(folder), None
    names = [name.removesuffix(".md") + ".md" for name in dict.fromkeys(written)]
    if all(name == os.path.basename(name) and is_live(name) for name in names):
        with contextlib.suppress(MemkeeperError, OSError):
            documents = {name: read_document(name, os.path.join(folder, name)) for name in names}
            return Snapshot(folder, documents, set(), {}), list(documents)
    snapshot = Snapshot.read(folder)
    return snapshot, resolve_all(snapshot, written)
