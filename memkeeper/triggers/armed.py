"""The triggers that are armed in a session.

Hooks ask before every call and every prompt. So the triggers are cached, and a file is read again only when its
signature changes.
"""

import os

from memkeeper.claude.events import Event
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core import cache
from memkeeper.history.watch import Listing, signatures
from memkeeper.triggers.sources import rule_folders, rule_signatures

TYPE_CHECKING = False  # a fast path cannot afford to import typing
if TYPE_CHECKING:
    from memkeeper.triggers.candidates import Armed, Candidate

_CACHE = "triggers"


def candidates_for(event: Event, folders: SessionFolders, memory_listing: Listing) -> "list[Candidate]":
    memories = {folders.memory: memory_listing}
    if agent_type := event.text("agent_type"):
        subagents_own = [folder for folder in folders.of_subagents if os.path.basename(folder) == agent_type]
        memories |= {folder: Listing(signatures(folder)) for folder in subagents_own}
    rule_files = {folder: Listing(rule_signatures(folder)) for folder in rule_folders(folders.launch)}
    armed = _armed(folders.memory, memories, rule_files)
    if not any(armed.values()):
        return []
    from memkeeper.triggers.candidates import candidates_among

    return candidates_among(armed, event, memories)


def _armed(home: str, memories: dict[str, Listing], rule_files: dict[str, Listing]) -> "Armed":
    """`home` is the memory folder that the cache is kept with."""
    current = {folder: listing for folder, listing in (memories | rule_files).items() if listing.signatures}
    cached = cache.load(home, _CACHE) if current else {}
    changed = [folder for folder in current if folder not in cached or cached[folder][0] != current[folder].as_bytes]
    if changed:
        from memkeeper.triggers.rules import read_again

        for folder in changed:
            as_bytes, known = cached.get(folder, (Listing({}).as_bytes, {}))
            earlier = Listing.signatures_in(as_bytes)
            read, triggers = read_again(folder, folder in memories, current[folder].signatures, earlier, known)
            cached[folder] = Listing(read).as_bytes, triggers
        cache.save(home, _CACHE, {folder: entry for folder, entry in cached.items() if os.path.isdir(folder)})
    return {folder: cached[folder][1] for folder in current}
