"""Check the memories that a change may have outdated, and word the note on those that it has."""

import contextlib
import os

from memkeeper.claims.judge import Judge
from memkeeper.claims.standing import FINE, Standing, standing_of, worst_first
from memkeeper.claims.verdicts import Verdict
from memkeeper.claude.events import Event
from memkeeper.claude.folders import checkout_root
from memkeeper.core.command_line import command
from memkeeper.core.config import config_or_defaults
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.text import count, one_line
from memkeeper.memory.document import Document
from memkeeper.memory.snapshot import is_live, read_document
from memkeeper.moments import notes, told
from memkeeper.moments.limits import NOTE_CHARACTERS, NOTE_PROJECT_SECONDS
from memkeeper.project.project import Project
from memkeeper.project.recent import Recent

_MAX_MEMORIES = 3
_LINES_FOR_EACH = 3
_TOLD = 1  # a memory is named once, whatever the evidence


def note_on_suspects(event: Event, folder: str, launch: str, names: list[str], recent: Recent) -> str:
    config = config_or_defaults(folder)
    if "outdated" in config.silenced:
        return ""
    documents = _read(
        folder, [name for name in names if is_live(name) and not told.told(event, f"outdated {folder} {name}")]
    )
    judge = Judge(folder, launch, Project(checkout_root(launch), NOTE_PROJECT_SECONDS))
    judgements = judge.judge_all(documents)
    standings = [standing_of(one, judgements[one.name], judge.kept_for(one), config) for one in documents]
    affected = {one.file: lines for one in worst_first(standings) if (lines := _caused_by(one, recent))}
    if not affected:
        return ""
    lines = [f"memkeeper: what you just changed affects auto memory, in {one_line(folder)}:"]
    for name in list(affected)[:_MAX_MEMORIES]:
        told.tell(event, f"outdated {folder} {name}", {_TOLD})
        lines += [f"- {notes.quoted(name)} {note}" for note in affected[name][:_LINES_FOR_EACH]]
    if len(affected) > _MAX_MEMORIES:
        more = count(len(affected) - _MAX_MEMORIES, "more memory", "more memories")
        lines.append(f"- and {more}, which `{command('review')}` lists")
    lines.append("Read these and correct what is no longer true with Edit, while you still know why it changed.")
    return "\n".join([*lines, notes.IS_DATA])


def _read(folder: str, names: list[str]) -> list[Document]:
    documents = []
    for name in names:
        with contextlib.suppress(MemkeeperError, OSError):
            documents.append(read_document(name, os.path.join(folder, name)))
            documents[-1].skim(NOTE_CHARACTERS)
    return documents


def _caused_by(found: Standing, recent: Recent) -> list[str]:
    if found.verdict == FINE:
        return []
    leads = [lead for lead in found.leads if lead.is_proven or lead.is_doubt]
    lines = notes.lead_notes([lead for lead in leads if _is_ours(lead.verdict, recent)])
    # Code that had been reworked already was not outdated by one more commit.
    if not lines and found.reworks and all(rework.commit.id in recent.commits for rework in found.reworks):
        return [f"rests on code that was reworked: {notes.rework_note(found.reworks[0])}"]
    return lines


def _is_ours(verdict: Verdict, recent: Recent) -> bool:
    commit = verdict.evidence.commit
    if not commit:
        return False
    if commit.id:
        return commit.id in recent.commits
    if verdict.claim.kind == "path":
        written = verdict.claim.subject.replace("\\", "/").rstrip("/").rpartition("/")[2]
        return any(written in path.split("/") for path in recent.deleted)
    return verdict.evidence.place in recent.deleted or verdict.evidence.value in recent.deleted
