"""Memories that have been re-checked, and the findings that the check settled."""

import zlib
from typing import NamedTuple

from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError
from memkeeper.memory.document import Document
from memkeeper.memory.passages import Passage, wording


class Kept(NamedTuple):
    checksum: int  # of the text that was checked
    time: float
    notes: list[str]  # only from release 0.1.0, which stored the rule and the wording of each note that it answered
    settled: list[int] | tuple[()] = ()  # the keys of the findings
    commit: str = ""  # HEAD at the time
    unsure: bool = False
    passages: list[int] | tuple[()] = ()  # the checksum of each. Without them, any edit ends the record

    def applies_to(self, document: Document) -> bool:
        return bool(self.passages) or self.is_of_whole(document)

    def is_of_whole(self, document: Document) -> bool:
        """Whether nothing in the memory has changed since."""
        return self.checksum == document.checksum

    def covers(self, document: Document, offset: int) -> bool:
        """Whether the passage there was checked, in a memory that the record applies to."""
        if not self.passages or self.is_of_whole(document):
            return True
        return _checksum(document, document.passage_at(offset)) in self.passages

    def settles(self, key: int) -> bool:
        return key in self.settled

    def answered_note(self, rule: str, subject: str, changed: float) -> bool:
        """For a record from 0.1.0. `changed` is when the note's cause came about, where that is known."""
        if not self.notes or changed > self.time:
            return False
        family = "path-" if rule.startswith("path-") else f"{rule} "  # a doubtful path had one rule, and now has three
        answers = [note for note in self.notes if note.startswith(family)]
        return any(subject in note for note in answers) or (bool(answers) and rule in _ONE_FOR_A_FILE)


# Their wording did not name their subject.
_ONE_FOR_A_FILE = ("all-done", "frontmatter-yaml", "index-near-budget", "graph-malformed-fact")


def passage_checksums(document: Document) -> list[int]:
    return sorted({_checksum(document, passage) for passage in document.passages})


def _checksum(document: Document, passage: Passage) -> int:
    return zlib.crc32(wording(document.text[passage.start : passage.end]).encode())


def kept_path(folder: str) -> str:
    return state.folder_state(folder, "kept.json")


def encode_kept(kept: dict[str, Kept]) -> str:
    return state.encode_record({"files": {name: entry._asdict() for name, entry in kept.items()}}).decode()


def load_kept(folder: str) -> dict[str, Kept]:
    path = kept_path(folder)
    files = state.read_record(path).get("files", {})
    try:
        return {name: Kept(**fields) for name, fields in files.items()}
    except (TypeError, AttributeError) as error:
        raise MemkeeperError(f"{path} is damaged: {error}", "Move it aside and try again.") from error
