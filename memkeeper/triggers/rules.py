"""Rules: the memories that are feedback, and every memory or rule file that has triggers."""

import os
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

from memkeeper.claude.instructions import is_excluded
from memkeeper.core.errors import MemkeeperError
from memkeeper.history.watch import Signatures
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import Snapshot, is_live, read_document
from memkeeper.triggers.sources import rule_folders, rule_signatures
from memkeeper.triggers.syntax import Declaration, declaration_in
from memkeeper.triggers.trigger import Trigger

_READING_SECONDS = 2  # of processor time, for one folder before one call

PackedTriggers = dict[str, list[tuple[Any, ...]]]


class Rule(NamedTuple):
    name: str  # within its folder. Its counts go by this, so they follow it into a worktree or a rules folder
    document: Document
    declaration: Declaration | None

    @property
    def triggers(self) -> list[Trigger]:
        return self.declaration.triggers if self.declaration else []

    @property
    def has_no_moment(self) -> bool:
        """Whether it says so, with `triggers: []`."""
        return self.declaration is not None and not self.triggers and not self.declaration.mistakes


def is_feedback(document: Document) -> bool:
    """The client names a memory after its type, which is all there is to go by without frontmatter."""
    if "feedback" not in f"{document.name} {document.text}".lower() or document.scan.is_index:
        return False
    kind = document.value("type").lower()
    return kind == "feedback" if kind else document.stem.lower().startswith("feedback")


def rules_of(snapshot: Snapshot, launch: str | None) -> list[Rule]:
    """Those in memory, armed or not, and then the rule files that speak of triggers."""
    rules = [Rule(name, document, declaration_in(document.text)) for name, document in snapshot.documents.items()]
    if launch:
        rules += _rule_files(launch)
    return [rule for rule in rules if rule.declaration or _waits_for_triggers(rule)]


def _waits_for_triggers(rule: Rule) -> bool:
    return not os.path.isabs(rule.document.name) and is_feedback(rule.document)


def _rule_files(launch: str) -> Iterator[Rule]:
    for folder in rule_folders(launch):
        for name in sorted(rule_signatures(folder)):
            document = document_at(os.path.normpath(os.path.join(folder, name)))
            if document and not is_excluded(launch, document.name):
                yield Rule(name, document, declaration_in(document.text))


def document_at(path: str) -> Document | None:
    try:
        return read_document(path, path)
    except (MemkeeperError, OSError):  # `lint` reports it
        return None


def read_again(
    folder: str, is_memory: bool, now: Signatures, earlier: Signatures, known: PackedTriggers
) -> tuple[Signatures, PackedTriggers]:
    """The files that have been read, and their triggers. What is `known` stands where the signature is as it was.

    Those that there is no time for are left out, so the next call goes on with them.
    """
    deadline = time.process_time() + _READING_SECONDS
    read = dict(now)  # in the same order, so that a folder that is wholly read gives the same bytes
    triggers = {}
    for name, signature in sorted(now.items()):
        if earlier.get(name) == signature:
            triggers[name] = known.get(name, [])
        elif time.process_time() > deadline:
            del read[name]
        elif is_live(name) or not is_memory:
            triggers[name] = _packed_triggers(os.path.join(folder, name))
    return read, {name: packed for name, packed in triggers.items() if packed}


def _packed_triggers(path: str) -> list[tuple[Any, ...]]:
    document = document_at(path)
    declaration = document and declaration_in(document.text)
    return [tuple(trigger) for trigger in declaration.triggers] if declaration else []
