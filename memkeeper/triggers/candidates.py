"""The few armed triggers that an action could fire. No regex is compiled until an action holds the text it needs."""

import os

from memkeeper.claude.events import Event
from memkeeper.triggers.actions import Action, actions_of

TYPE_CHECKING = False  # a fast path cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Container
    from typing import Any

    Packed = tuple[Any, ...]  # the fields of a Trigger. Its kind and its clues come first
    Armed = dict[str, dict[str, list[Packed]]]  # by folder and file


class Candidate:
    """A trigger, with the actions that hold its clues."""

    def __init__(self, folder: str, name: str, is_memory: bool, packed: "Packed", actions: list[Action]) -> None:
        self.path = os.path.normpath(os.path.join(folder, name))
        self.name = name
        self.is_memory = is_memory
        self.packed = packed
        self.actions = actions


def candidates_among(armed: "Armed", event: Event, memory_folders: "Container[str]") -> list[Candidate]:
    actions_by_kind: dict[str, list[Action]] = {}
    found = []
    for folder, triggers_by_name in armed.items():
        for name, triggers in triggers_by_name.items():
            for packed in triggers:
                kind, clues = packed[:2]
                if kind not in actions_by_kind:
                    actions_by_kind[kind] = actions_of(event, kind)
                if actions := [action for action in actions_by_kind[kind] if action.holds(clues)]:
                    found.append(Candidate(folder, name, folder in memory_folders, packed, actions))
    return found
