"""Record the origins of new passages. The checkpoint does this, so an origin is at most one turn late."""

import os
import time

from memkeeper.claims import fingerprints, ledger
from memkeeper.claims.ledger import MAX_PASSAGES, Ledger, Moment
from memkeeper.claims.origins import written_by_its_dates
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
        book = ledger.load(folder)
        if not book.passages and ledger.is_from_newer_release(folder):
            return True
        signatures = {_signature(document): document for document in documents}
        read = set(book.files_read)
        recorder = _Recorder(book, folder, launch, project)
        for signature in signatures.keys() - read:
            if time.monotonic() < deadline:
                recorder.enter(signatures[signature])
                read.add(signature)
        book.files_read = sorted(read & signatures.keys() if is_whole_folder else read)
        if len(book.passages) > MAX_PASSAGES:
            book.shrink({key for document in documents for key in _passage_keys(document)})
        ledger.save(folder, book)
    return read.issuperset(signatures)


def _signature(document: Document) -> str:
    return fingerprints.of_text(ascii(document.identity))


def _passage_keys(document: Document) -> list[str]:
    return [fingerprints.of_passage(document.text[passage.start : passage.end]) for passage in document.passages]


class _Recorder:
    def __init__(self, book: Ledger, folder: str, launch: str, project: Project) -> None:
        self._book = book
        self._folder = folder
        self._launch = launch
        self._project = project
        self._moment: int | None = None

    def enter(self, document: Document) -> None:
        book = self._book
        keys = _passage_keys(document)
        new = [key for key in keys if key not in book.passages]
        if not new:
            return
        # An edit from a shell leaves `modified` behind, so that dates only a file which has no origins yet.
        written = document.mtime if len(new) < len(keys) else written_by_its_dates(document)
        for key in new:
            book.passages[key] = [self._now(), int(written)]
        if not self._project.git.is_repo or "~/" in document.text or _names_a_machine_path(document.text):
            self._fingerprint_cited_files(document, set(new))

    def _now(self) -> int:
        if self._moment is None:
            self._moment = len(self._book.moments)
            self._book.moments.append(_moment(self._project))
        return self._moment

    def _fingerprint_cited_files(self, document: Document, new: set[str]) -> None:
        from memkeeper.claims.inquiry import Inquiry, Setting
        from memkeeper.claims.paths.outside_git import cited_files

        inquiry = Inquiry(document, Setting(self._folder, self._launch, self._project), True, None)
        for mention, fingerprint in cited_files(inquiry):
            passage = inquiry.document.passage_at(mention.start)
            key = fingerprints.of_passage(inquiry.document.text[passage.start : passage.end])
            if key in new:
                self._book.cited.setdefault(key, {})[fingerprints.of_text(mention.text)] = fingerprint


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
