"""Which of the candidates an action really fires."""

import os
import zlib
from typing import NamedTuple

from memkeeper.claude.events import Event
from memkeeper.claude.folders import memory_is_on
from memkeeper.claude.instructions import is_excluded
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core.config import config_files, config_or_defaults
from memkeeper.triggers import tally
from memkeeper.triggers.candidates import Candidate
from memkeeper.triggers.trigger import SECONDS, Matcher, Trigger

ALL_SECONDS = 2  # of processor time, shared by the triggers that one call or prompt is tried on


class Firing(NamedTuple):
    path: str  # of the rule
    name: str
    trigger: Trigger


def rule_key(path: str) -> int:
    return zlib.crc32(os.fsencode(os.path.realpath(path)))


def fired_by(event: Event, folders: SessionFolders, candidates: list[Candidate]) -> list[Firing]:
    if not candidates or "triggers" in config_or_defaults(folders.memory).silenced:
        return []
    seconds = min(SECONDS, ALL_SECONDS / len(candidates))
    fired = []
    for candidate in candidates:
        trigger = Trigger(*candidate.packed)
        try:
            does_fire = any(map(Matcher(trigger, seconds).fires_on, candidate.actions))
        except TimeoutError:
            tally.add(folders.memory, candidate.name, trigger, tally.TIMED_OUT)
            continue
        if does_fire and _is_in_force(candidate, event, folders) and not _would_mend(event, candidate, folders):
            fired.append(Firing(candidate.path, candidate.name, trigger))
    return fired


def _is_in_force(candidate: Candidate, event: Event, folders: SessionFolders) -> bool:
    """A rule that the person keeps from Claude does not come back by its triggers."""
    if candidate.is_memory:
        return memory_is_on(event.launch)
    return not is_excluded(folders.launch, candidate.path)


def _would_mend(event: Event, candidate: Candidate, folders: SessionFolders) -> bool:
    """Whether the call reads or writes the rule itself, or a file that can switch it off."""
    mendable = [candidate.path, *config_files(folders.memory)]
    return bool(event.file) and os.path.realpath(event.file) in map(os.path.realpath, mendable)
