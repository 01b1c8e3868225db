"""The triggers that are armed in a session, and the few that an action could fire.

Hooks ask before every call and every prompt. So the triggers are cached, a file is read again only when its signature
changes, and no regex is compiled until an action holds the plain text that the regex needs.
"""

import os

from memkeeper.claude.events import Event
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core import cache
from memkeeper.history.watch import Signatures, signatures
from memkeeper.triggers.actions import Action, actions_of
from memkeeper.triggers.sources import rule_folders, rule_signatures

TYPE_CHECKING = False  # a fast path cannot afford to import typing
if TYPE_CHECKING:
    from typing import Any

    Packed = tuple[Any, ...]  # the fields of a Trigger. Its kind and its clues come first

_CACHE = "triggers"


class Candidate:
    """A trigger, with the actions that hold its clues."""

    def __init__(self, folder: str, name: str, is_memory: bool, packed: "Packed", actions: list[Action]) -> None:
        self.path = os.path.normpath(os.path.join(folder, name))
        self.name = name
        self.is_memory = is_memory
        self.packed = packed
        self.actions = actions


def candidates_for(event: Event, folders: SessionFolders, memory_signature: Signatures) -> list[Candidate]:
    memories = {folders.memory: memory_signature}
    if agent_type := event.text("agent_type"):
        subagents_own = [folder for folder in folders.of_subagents if os.path.basename(folder) == agent_type]
        memories |= {folder: signatures(folder) for folder in subagents_own}
    rule_files = {folder: rule_signatures(folder) for folder in rule_folders(folders.launch)}
    actions_by_kind: dict[str, list[Action]] = {}
    found = []
    for folder, triggers_by_name in _armed(folders.memory, memories, rule_files).items():
        for name, triggers in triggers_by_name.items():
            for packed in triggers:
                kind, clues = packed[:2]
                if kind not in actions_by_kind:
                    actions_by_kind[kind] = actions_of(event, kind)
                if actions := [action for action in actions_by_kind[kind] if action.holds(clues)]:
                    found.append(Candidate(folder, name, folder in memories, packed, actions))
    return found


def _armed(
    home: str, memories: dict[str, Signatures], rule_files: dict[str, Signatures]
) -> "dict[str, dict[str, list[Packed]]]":
    """The triggers by folder and file. `home` is the memory folder that the cache is kept with."""
    current = {folder: found for folder, found in (memories | rule_files).items() if found}
    cached = cache.load(home, _CACHE) if current else {}
    changed = [folder for folder in current if folder not in cached or cached[folder][0] != current[folder]]
    if changed:
        from memkeeper.triggers.rules import read_again

        for folder in changed:
            earlier, known = cached.get(folder, ({}, {}))
            cached[folder] = read_again(folder, folder in memories, current[folder], earlier, known)
        cache.save(home, _CACHE, {folder: entry for folder, entry in cached.items() if os.path.isdir(folder)})
    return {folder: cached[folder][1] for folder in current}
