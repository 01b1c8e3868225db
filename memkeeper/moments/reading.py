"""After a Read of a memory: its broken and doubtful lines, with the evidence."""

import zlib

from memkeeper.claims.standing import WRONG, standing_of
from memkeeper.claims.verdicts import Judgement
from memkeeper.claude.events import Event
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core.text import one_line
from memkeeper.memory.snapshot import use_cached_scan
from memkeeper.moments import notes
from memkeeper.moments.memory_file import MemoryFile, open_memory
from memkeeper.moments.prepared_notes import ReadNote
from memkeeper.project.gaps import Gap


def judge_and_word(event: Event, folders: SessionFolders, folder: str, name: str) -> ReadNote:
    memory = open_memory(event, folders, folder, name)
    if not memory or "read" in memory.config.silenced:
        return ReadNote()
    use_cached_scan(folder, memory.document)
    return note_on(memory, memory.judgement())


def note_on(memory: MemoryFile, judgement: Judgement) -> ReadNote:
    found = standing_of(memory.document, judgement, memory.kept, memory.config)
    leads = found.leads_to_tell
    if not leads:
        return _gap_note(memory, judgement.gaps)
    keys = {lead.verdict.key for lead in leads}
    state = "is out of date" if found.verdict == WRONG else "may be out of date"
    lines = [f"memkeeper: the memory {notes.quoted(memory.document.name)} {state}. Evidence from the project:"]
    lines += notes.bullets(notes.lead_notes(leads), memory.command("review"))
    if memory.is_skimmed:
        lines.append("Only its start was checked, for its size.")
    keep = memory.command("keep")
    lines.append(
        "Check what it says against the code before you act on it. Then correct what is wrong in the memory with Edit, "
        f"as part of this task, and leave the rest. If it all still holds: {keep}"
    )
    return ReadNote("\n".join([*lines, notes.IS_DATA]), memory.path, frozenset(keys))


def _gap_note(memory: MemoryFile, gaps: list[Gap]) -> ReadNote:
    """Silence would pass for a clean result. A gap that lasts would be told in every session, so `lint` has those."""
    gaps = [gap for gap in gaps if not gap.lasts]
    if not gaps:
        return ReadNote()
    text = f"memkeeper could not check {notes.quoted(memory.document.name)}: {one_line(gaps[0].cause, 200)}."
    return ReadNote(text, "gaps", frozenset([zlib.crc32(gaps[0].cause.encode())]))
