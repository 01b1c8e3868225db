"""Memories that have been re-checked, and the notes that the check answered."""

import zlib
from typing import NamedTuple

from memkeeper import state
from memkeeper.memory.document import Document


class Kept(NamedTuple):
    checksum: int  # of the text that was checked
    time: float
    notes: list[str]


def kept_path(folder: str) -> str:
    return state.folder_state(folder, "kept.json")


def checksum(document: Document) -> int:
    return zlib.crc32(document.text.encode())


def encode_kept(kept: dict[str, Kept]) -> str:
    return state.encode_record({"files": {name: entry._asdict() for name, entry in kept.items()}}).decode()


def load_kept(folder: str) -> dict[str, Kept]:
    return {name: Kept(**fields) for name, fields in state.read_record(kept_path(folder)).get("files", {}).items()}
