"""What earlier runs of `adopt` took from a folder, so that the next can tell which side has changed since."""

import os
from dataclasses import asdict, dataclass, field

from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError
from memkeeper.memory.plan import Plan


@dataclass(frozen=True)
class Adopted:
    home: str  # the file's name here
    theirs: str  # the hash of their version
    ours: str  # the hash of our copy of it; empty when the file here holds more, and is not to be replaced


@dataclass
class Adoption:
    """Holds names and hashes, and no memory text."""

    files: dict[str, Adopted] = field(default_factory=dict)  # by their name
    pieces: dict[str, list[str]] = field(default_factory=dict)  # by index: the hash of each of its pieces


def _path(folder: str, source: str) -> str:
    return state.folder_state(folder, "adopted", f"{state.path_key(os.path.realpath(source))}.json")


def last_adoption(plan: Plan, source: str) -> Adoption:
    """Before the first run from there, a run the other way on this machine tells what the two had in common."""
    path = _path(plan.folder, source)
    if os.path.exists(path):
        return _read(path)
    theirs = _read(_path(source, plan.folder))
    # A file that has gone from here is asked for again: this run may be meant to recover it.
    copies = {name: adopted for name, adopted in theirs.files.items() if adopted.ours and plan.content(name)}
    files = {adopted.home: Adopted(name, adopted.ours, adopted.theirs) for name, adopted in copies.items()}
    return Adoption(files, theirs.pieces)


def _read(path: str) -> Adoption:
    record = state.read_record(path)
    try:
        files = {name: Adopted(**fields) for name, fields in record.get("files", {}).items()}
        return Adoption(files, dict(record.get("pieces", {})))
    except (TypeError, ValueError, AttributeError) as error:
        raise MemkeeperError(f"{path} is damaged: {error}", "Move it aside and try again.") from None


def save_adoption(plan: Plan, source: str, adoption: Adoption) -> None:
    """As part of the change, so that an undo takes it back too."""
    plan.write_outside(_path(plan.folder, source), state.encode_record(asdict(adoption)).decode())
