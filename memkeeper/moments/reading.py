"""After a Read of a memory: its broken and doubtful lines, with the evidence."""

import zlib

from memkeeper.claude.events import Event, Reply
from memkeeper.moments.memory_file import MemoryFile, note_on

TYPE_CHECKING = False  # a file in a folder that is only called "memory" should not pay for this import
if TYPE_CHECKING:
    from memkeeper.claims.standing import Lead

_REWORKS_SHOWN = 3


def after_read(event: Event) -> Reply | None:
    return note_on(event, "read", _note)


def _note(memory: MemoryFile) -> str:
    from memkeeper.claims.standing import FINE, WRONG, standing_of
    from memkeeper.moments import notes, told

    found = standing_of(memory.document, memory.judgement(), memory.kept, memory.config)
    if found.verdict == FINE:
        return _gap_note(memory)
    leads = _worth_showing(found.leads)
    keys = {lead.verdict.key for lead in leads}
    keys |= {zlib.crc32(ascii(path).encode()) for rework in found.reworks for path in rework.files}
    if not told.tell(memory.event, memory.path, keys):
        return ""
    state = "is out of date" if found.verdict == WRONG else "may be out of date"
    lines = [f"memkeeper: the memory {notes.quoted(memory.document.name)} {state}. Evidence from the project:"]
    lines += notes.bullets(notes.lead_notes(leads), memory.command("review"))
    lines += [f"- {notes.rework_note(rework)}" for rework in found.reworks[:_REWORKS_SHOWN]]
    if memory.is_skimmed:
        lines.append("Only its start was checked, for its size.")
    keep = memory.command("keep")
    lines.append(
        "Check what it says against the code before you act on it. Then correct what is wrong in the memory with Edit, "
        f"as part of this task, and leave the rest. If it all still holds: {keep}"
    )
    return "\n".join([*lines, notes.IS_DATA])


def _worth_showing(leads: "list[Lead]") -> "list[Lead]":
    """Strongest first. Beside real evidence, a name that is merely not found would invite a needless edit."""
    from memkeeper.claims.verdicts import UNKNOWN

    if any(lead.is_proven or lead.is_doubt for lead in leads):
        leads = [lead for lead in leads if lead.verdict.state != UNKNOWN]
    return sorted(leads, key=lambda lead: (not lead.is_proven, not lead.is_doubt))


def _gap_note(memory: MemoryFile) -> str:
    """Silence would pass for a clean result. The clone's own gaps last, so only the person is told of those."""
    from memkeeper.core.text import one_line
    from memkeeper.moments import notes, told
    from memkeeper.project.git import GAPS_OF_THE_CLONE

    gaps = [gap for gap in memory.judge.project.gaps if gap not in GAPS_OF_THE_CLONE]
    if not gaps or not told.tell(memory.event, "gaps", {zlib.crc32(gaps[0].cause.encode())}):
        return ""
    return f"memkeeper could not check {notes.quoted(memory.document.name)}: {one_line(gaps[0].cause, 200)}."
