"""The session's start: corrections to what has just been loaded, for the model, and one line of news for the person."""

import os
import time
import zlib
from functools import cached_property

from memkeeper.claude.events import Event, Note
from memkeeper.claude.index_load import load_index
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core import cache
from memkeeper.core.command_line import command
from memkeeper.core.config import FOLDER_CONFIG, Config
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.state import UNATTENDED, state_path
from memkeeper.core.text import one_line, some
from memkeeper.lint.findings import Finding
from memkeeper.lint.runner import checked_config, problems
from memkeeper.lint.scope import LintScope
from memkeeper.lock import TURNS
from memkeeper.memory.document import Document
from memkeeper.memory.kept import kept_path
from memkeeper.memory.snapshot import INDEX, Snapshot
from memkeeper.moments import briefing_text, told
from memkeeper.moments.limits import MAX_CHARACTERS, START_PROJECT_SECONDS
from memkeeper.project.gaps import GAPS_OF_THE_CLONE, OUT_OF_TIME
from memkeeper.project.stamp import signature_on_disk

_TOPIC = "start"
CONTINUED = ("resume", "fork")  # the model still has what it was told
_HALF_SAVED = ("index-orphan", "index-broken-link", "frontmatter-missing")
_TURN_SECONDS = 600


class Start:
    """What the steps of a start share. Memory is read when the first of them asks for it."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.folders = SessionFolders(event)
        self.choices = _choices_in(self.folders.memory)  # before they are read
        self.warnings: list[str] = []  # of what reading it had to leave out
        self.skimmed: list[Document] = []

    @cached_property
    def scope(self) -> LintScope:
        config, self.warnings = _config(self.folders.memory)
        scope = LintScope(Snapshot.read(self.folders.memory), self.folders.launch, config, START_PROJECT_SECONDS)
        self.skimmed = _skim_large_files(scope)
        scope.snapshot.use_cached_scans([*scope.instruction_documents.values(), *scope.retired_documents])
        return scope


def _choices_in(folder: str) -> dict[str, str]:
    """The signatures of the files that say what has been dismissed or kept."""
    paths = [state_path("config.yaml"), os.path.join(folder, FOLDER_CONFIG), kept_path(folder)]
    return {path: signature_on_disk(path) for path in paths}


def problems_note(start: Start) -> Note:
    event, folder, scope = start.event, start.folders.memory, start.scope
    warnings, skimmed = list(start.warnings), start.skimmed
    announced = told.Announced(folder, start.folders.checkout)
    skipped_rules = []
    if any(document.scan.is_index for document in skimmed):  # the rest of it may well list them
        skipped_rules.append("index-orphan")
    found = _without_saves_under_way(problems(scope, skipped=skipped_rules), folder, event, announced.keys)
    if skimmed:
        names = some(document.name for document in skimmed)
        warnings.append(f"Only the start of {names} was checked, for its size. `{command('lint')}` checks it all.")
    keyed = {_key(finding.file, finding.key): finding for finding in found}
    gaps = scope.gaps_in_claims  # a memory that cannot be read is among the problems
    # A gap's remedy is for the person to choose, so the model gets only its cause.
    model_warnings = {_key(warning, 0): warning for warning in warnings}
    person_warnings = model_warnings | {_key(gap.cause, 0): str(gap) for gap in gaps}
    passing_gaps = [gap for gap in gaps if gap not in GAPS_OF_THE_CLONE]
    model_warnings |= {_key(gap.cause, 0): f"Not all was checked: {gap.cause}." for gap in passing_gaps}
    keys = {*keyed, *person_warnings}
    for_model = _news_for_model(event, keys, announced.keys)
    for_person = keys - announced.keys - _rest_of_a_cut_check(keyed, announced.keys)
    if UNATTENDED not in os.environ:  # a scheduled session must not use up what is meant for the person
        announced.replace(keys, is_complete=not gaps, passing=_OUT_OF_TIME)
    model_findings = [finding for key, finding in keyed.items() if key in for_model]
    model_text = briefing_text.for_model(
        folder,
        [finding for finding in model_findings if _matters_now(finding, scope)],
        [finding for finding in model_findings if not _matters_now(finding, scope)],
        [warning for key, warning in model_warnings.items() if key in for_model],
    )
    person_text = briefing_text.for_person(
        found,
        [finding for key, finding in keyed.items() if key in for_person],
        [warning for key, warning in person_warnings.items() if key in for_person],
    )
    return Note(model_text, person_text)


def _config(folder: str) -> tuple[Config, list[str]]:
    """With a warning, if the defaults have to stand in."""
    try:
        return checked_config(folder), []
    except MemkeeperError as error:
        return Config(), [f"The config was not used. {one_line(str(error), 600)}"]


def _skim_large_files(scope: LintScope) -> list[Document]:
    documents = {**scope.snapshot.documents, **scope.instruction_documents}
    too_large = [document for document in documents.values() if len(document.text) > MAX_CHARACTERS]
    for document in too_large:
        if document.name == INDEX:  # how much of it the client cuts off goes by the whole
            scope.index_load = load_index(document.text)
        document.skim(MAX_CHARACTERS)
    return too_large


def _key(file: str, finding_key: int) -> int:
    return zlib.crc32(ascii(file).encode(), finding_key)


_OUT_OF_TIME = _key(OUT_OF_TIME.cause, 0)


def _rest_of_a_cut_check(findings: dict[int, Finding], announced: set[int]) -> set[int]:
    """A long check takes several starts. Whoever was shown its first part, and sent to `lint`, needs no instalments."""
    claims = {key for key, finding in findings.items() if finding.verdict}
    if _OUT_OF_TIME in announced and claims & announced:
        return claims
    return set()


def _news_for_model(event: Event, keys: set[int], announced: set[int]) -> set[int]:
    if event.text("source") not in CONTINUED:
        told.tell(event, _TOPIC, keys)
        return keys
    # A fork does not name its parent. What the person has seen is the nearest guess at what that one was told.
    inherited = announced if event.text("source") == "fork" else set()
    return told.tell(event, _TOPIC, keys) - inherited


def _matters_now(finding: Finding, scope: LintScope) -> bool:
    """A fault of the folder, or a claim in text that Claude believes without reading any file."""
    if not finding.verdict or finding.rule.startswith("index-") or finding.file in scope.instruction_documents:
        return True
    if finding.file == INDEX:
        first_cut = scope.index_load.first_cut_line
        return first_cut is None or finding.line < first_cut
    return scope.is_imported(finding.file)


def _without_saves_under_way(found: list[Finding], folder: str, event: Event, announced: set[int]) -> list[Finding]:
    """A memory and its index line are two writes, and another session may be between them."""
    if not any(finding.rule in _HALF_SAVED for finding in found):
        return found
    real = os.path.realpath(folder)
    turns = cache.load(real, TURNS)
    recent = time.time() - _TURN_SECONDS
    # A compaction can fall in the middle of this session's own turn. Any other start comes after its last.
    over = "" if event.text("source") == "compact" else event.session
    saving = {
        path for session, (when, _, paths) in turns.items() if when > recent and session != over for path in paths
    }
    names = {os.path.relpath(path, real).replace(os.sep, "/") for path in saving}

    def is_under_way(finding: Finding) -> bool:
        is_new = _key(finding.file, finding.key) not in announced
        return is_new and finding.rule in _HALF_SAVED and finding.file in names

    return [finding for finding in found if not is_under_way(finding)]
