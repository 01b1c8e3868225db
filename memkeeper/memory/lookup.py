"""The file that a FILE argument means: a file name, a stem, a `name`, or a path into the folder."""

import os

from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import some
from memkeeper.memory.snapshot import Snapshot


def resolve(snapshot: Snapshot, written: str) -> str:
    name = written
    if os.path.isfile(written) or os.path.isabs(written):
        name = snapshot.local_name(os.path.abspath(written).replace(os.sep, "/"))
    if name in snapshot.documents or name in snapshot.faults:
        return name
    if f"{name}.md" in snapshot.faults:
        return f"{name}.md"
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
