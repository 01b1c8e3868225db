"""After a save of a memory: a twin that exists already, or a claim that is false as written."""

import contextlib
import zlib

from memkeeper.claude.events import Event, Reply
from memkeeper.moments.memory_file import MemoryFile, note_on


def after_save(event: Event) -> Reply | None:
    return note_on(event, "save", _note)


def _note(memory: MemoryFile) -> str:
    from memkeeper.moments import notes

    if memory.is_about_project:
        _enter_in_ledger(memory)
    found = [*_twins(memory), *_false_claims(memory)]
    if not found:
        return ""
    opening = f"memkeeper: {notes.quoted(memory.document.name)} is saved, but needs a second look."
    bullets = notes.bullets(found, memory.command("review"))
    return "\n".join([opening, *bullets, "Correct it now, while you know what you meant.", notes.IS_DATA])


def _enter_in_ledger(memory: MemoryFile) -> None:
    """Now, as the same turn may go on to change the code that it cites."""
    from memkeeper.claims.recording import record
    from memkeeper.core.errors import Refused

    with contextlib.suppress(OSError, Refused):  # the checkpoint tries again
        record(memory.folder, memory.launch, [memory.document], seconds=1, is_whole_folder=False)


def _false_claims(memory: MemoryFile) -> list[str]:
    """Only in the sentences that this save wrote. The others were reported when the file was read."""
    from memkeeper.claims.standing import Lead
    from memkeeper.moments import notes, told

    document = memory.document
    earlier = memory.event.text("tool_response", "originalFile").replace("\r\n", "\n")
    false = []
    for verdict in memory.judgement().verdicts:
        passage = document.passage_at(verdict.claim.start)
        is_new = document.text[passage.start : passage.end].strip().replace("\r\n", "\n") not in earlier
        is_dismissed = memory.config.dismisses(verdict.rule, document.name, verdict.claim.subject)
        if is_new and verdict.is_false_as_written and not is_dismissed:
            false.append(Lead(document.line_number(verdict.claim.start), verdict))
    news = told.tell(memory.event, f"saved {memory.path}", {lead.verdict.key for lead in false})
    return notes.lead_notes([lead for lead in false if lead.verdict.key in news])


def _twins(memory: MemoryFile) -> list[str]:
    from memkeeper.lint.similar import twin_of
    from memkeeper.memory.document import is_named_like_index
    from memkeeper.memory.snapshot import GRAPH, Snapshot
    from memkeeper.moments import notes, told

    document = memory.document
    if document.scan.is_index:
        return []
    folder = Snapshot.read(memory.folder).documents
    names = [name for name in folder if name != document.name and not name.startswith(GRAPH)]
    twin = twin_of(document, [folder[name] for name in names if not is_named_like_index(name)])
    if not twin or memory.config.dismisses("duplicate", document.name, twin.name):
        return []
    pair = zlib.crc32(ascii(sorted([document.name, twin.name])).encode())
    if not told.tell(memory.event, "twins", {pair}):
        return []
    return [f"{notes.quoted(twin.name)} covers the same thing. Read it, and keep one memory that says what is true."]
