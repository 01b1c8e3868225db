"""Record the origins of new passages. The checkpoint does this, so an origin is at most one turn late."""

import os
import time

from memkeeper.claims import fingerprints, stored_origins
from memkeeper.claims.inquiry import Inquiry, Setting
from memkeeper.claims.origins import written_by_its_dates
from memkeeper.claims.paths.outside_git import cited_files
from memkeeper.claims.stored_origins import MAX_PASSAGES, Moment, StoredOrigins
from memkeeper.claude.folders import checkout_root
from memkeeper.core import state
from memkeeper.core.budget import allowed
from memkeeper.memory.document import Document
from memkeeper.project.changes import uncommitted_changes
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.project import Project

_MAX_UNCOMMITTED = 300  # with more, the commit says too little of what was on disk
_MUTEX_SECONDS = 1


def record(folder: str, launch: str, documents: list[Document], seconds: float, is_whole_folder: bool = True) -> bool:
    """Returns whether all were entered in the time given. The rest are entered next time."""
    deadline = time.monotonic() + allowed(seconds, "hook")
    project = Project(checkout_root(launch), seconds)
    with state.mutex(folder, "origins", _MUTEX_SECONDS):
        stored = stored_origins.load(folder)
        if not stored.passages and stored_origins.is_from_newer_release(folder):
            return True
        signatures = {_signature(document): document for document in documents}
        read = set(stored.files_read)
        recorder = _Recorder(stored, folder, launch, project)
        for signature in signatures.keys() - read:
            if time.monotonic() < deadline:
                recorder.enter(signatures[signature])
                read.add(signature)
        stored.files_read = sorted(read & signatures.keys() if is_whole_folder else read)
        if len(stored.passages) > MAX_PASSAGES:
            stored.shrink({key for document in documents for key in _passage_keys(document)})
        stored_origins.save(folder, stored)
    return read.issuperset(signatures)


def _signature(document: Document) -> str:
    return fingerprints.of_text(ascii(document.identity))


def _passage_keys(document: Document) -> list[str]:
    return [fingerprints.of_passage(document.text[passage.start : passage.end]) for passage in document.passages]


class _Recorder:
    def __init__(self, stored: StoredOrigins, folder: str, launch: str, project: Project) -> None:
        self._stored = stored
        self._folder = folder
        self._launch = launch
        self._project = project
        self._moment: int | None = None

    def enter(self, document: Document) -> None:
        stored = self._stored
        keys = _passage_keys(document)
        new = [key for key in keys if key not in stored.passages]
        if not new:
            return
        # An edit from a shell leaves `modified` behind, so that dates only a file which has no origins yet.
        written = document.mtime if len(new) < len(keys) else written_by_its_dates(document)
        for key in new:
            stored.passages[key] = [self._now(), int(written)]
        if not self._project.git.is_repo or "~/" in document.text or _names_a_machine_path(document.text):
            self._fingerprint_cited_files(document, set(new))

    def _now(self) -> int:
        if self._moment is None:
            self._moment = len(self._stored.moments)
            self._stored.moments.append(_moment(self._project))
        return self._moment

    def _fingerprint_cited_files(self, document: Document, new: set[str]) -> None:
        inquiry = Inquiry(document, Setting(self._folder, self._launch, self._project), True, None)
        for mention, fingerprint in cited_files(inquiry):
            passage = inquiry.document.passage_at(mention.start)
            key = fingerprints.of_passage(inquiry.document.text[passage.start : passage.end])
            if key in new:
                self._stored.cited.setdefault(key, {})[fingerprints.of_text(mention.text)] = fingerprint


def _names_a_machine_path(text: str) -> bool:
    home = os.path.expanduser("~").partition(" ")[0]
    return any(mark in text for mark in (home, ":\\", "C:/", "/c/"))


def _moment(project: Project) -> Moment:
    now = time.time()
    try:
        head = project.git.verified_head()
        changes = uncommitted_changes(project.git) if head else {}
    except NoAnswer:
        return Moment(now, "", [], [])
    if len(changes) > _MAX_UNCOMMITTED:
        return Moment(now, "", [], [])
    edited = [fingerprints.of_text(path) for path, is_there in changes.items() if is_there]
    deleted = [fingerprints.of_text(path) for path, is_there in changes.items() if not is_there]
    return Moment(now, head, edited, deleted)
