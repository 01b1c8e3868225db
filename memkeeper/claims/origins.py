"""When a passage was written, and so which of the project's changes came after it."""

import os
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from memkeeper.claims import fingerprints
from memkeeper.claims.stored_origins import StoredOrigins
from memkeeper.claims.verdicts import Claim
from memkeeper.core import utf8
from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.core.paths import is_inside
from memkeeper.core.text import DAY
from memkeeper.markdown.frontmatter import body_start
from memkeeper.markdown.remarks import without_remarks
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept
from memkeeper.project.commit import Commit
from memkeeper.project.log import ON_DISK, Touch
from memkeeper.project.project import Project

MARGIN = DAY  # work is often committed a while after the text that tells of it
_SAME_TURN = 3600
_MAX_VERSIONS = 200
_MODIFIED = lazy_regex(r"(?m)^\s*modified:\s*[\"']?([\d:.T+Z-]+)")


class Origin(NamedTuple):
    """A point at which the passage is known to have existed."""

    time: float
    commit: str = ""  # empty where only a date is known
    edited: list[str] | tuple[()] = ()  # as in a stored Moment
    deleted: list[str] | tuple[()] = ()


def written_by_its_dates(document: Document) -> float:
    """The earlier of the file's mtime and the client's `modified`. A copy or a sync renews only the first."""
    stamp = _MODIFIED.search(document.text, 0, body_start(document.text))
    try:
        return min(document.mtime, datetime.fromisoformat(stamp[1]).timestamp()) if stamp else document.mtime
    except (ValueError, OverflowError, OSError):
        return document.mtime


class Origins:
    """Of one document's passages."""

    def __init__(
        self, document: Document, file: str, project: Project, stored: StoredOrigins, kept: Kept | None
    ) -> None:
        self._document = document
        self._file = file
        self._project = project
        self._stored = stored
        self._kept = kept
        self._known: dict[int, list[Origin]] = {}

    def of(self, claim: Claim) -> list[Origin]:
        passage = self._document.passage_at(claim.start)
        if passage.start not in self._known:
            self._known[passage.start] = self._work_out(self._document.text[passage.start : passage.end])
        return self._known[passage.start]

    def first_known(self, sentence: str) -> float:
        """The earliest time at which the document is known to have had it."""
        return min(origin.time for origin in self._work_out(without_remarks(sentence)))

    def _work_out(self, text: str) -> list[Origin]:
        entry = self._stored.entry(fingerprints.of_passage(text))
        seen = [Origin(*self._stored.moments[entry.moment])] if entry else []
        if commit := self._first_committed(text):
            return [*seen, Origin(commit.time, commit.id)]
        if not entry:
            # With stored origins, this text came after the last checkpoint, whatever `modified` says.
            is_new = bool(self._stored.passages) and self._has_known_passages
            return [Origin(self._document.mtime if is_new else written_by_its_dates(self._document))]
        if entry.written + _SAME_TURN < seen[0].time:
            return [*seen, Origin(entry.written)]
        return seen

    @cached_property
    def _has_known_passages(self) -> bool:
        texts = (self._document.text[passage.start : passage.end] for passage in self._document.passages)
        return any(fingerprints.of_passage(text) in self._stored.passages for text in texts)

    def _first_committed(self, text: str) -> Commit | None:
        """Blame, by the sentence: a memory's line is often a whole paragraph."""
        words = " ".join(text.split())
        first = None
        for commit, version in self._committed_versions:
            if words not in version:
                break
            first = commit
        return first

    @cached_property
    def _committed_versions(self) -> list[tuple[Commit, str]]:
        """Newest first, where the document is in the repository."""
        project = self._project
        file = os.path.realpath(self._file)
        if not is_inside(file, project.root):
            return []
        touches = project.log.touches(os.path.relpath(file, project.root).replace(os.sep, "/"))
        stored = [touch for touch in reversed(touches) if touch.after not in ("", ON_DISK)][:_MAX_VERSIONS]
        versions = project.objects.read_many([touch.after for touch in stored])
        texts = [" ".join(without_remarks(utf8.lossy(data or b"")).split()) for data in versions]
        return [(touch.commit, text) for touch, text in zip(stored, texts, strict=True)]

    def is_recorded_in_log(self, claim: Claim) -> bool:
        """Whether a hook saw it being written, at a commit that the log has."""
        first, *others = self.of(claim)
        commit = self._project.log.find(first.commit)
        return commit is not None and not others and first.time != commit.time

    def precede(self, claim: Claim, touch: Touch) -> bool:
        """Whether the claim is proven to have been written before that change."""
        return any(self._precedes(origin, touch) for origin in self.of(claim))

    def may_be_in_hand(self, claim: Claim, touch: Touch) -> bool:
        """Whether that change may have been on disk already, not yet committed, when the claim was written."""
        if self.is_recorded_in_log(claim):
            return not self.precede(claim, touch)
        return all(touch.commit.time < origin.time + MARGIN for origin in self.of(claim))

    def is_news(self, claim: Claim, touch: Touch) -> bool:
        """Whether the change came after the claim was written, and after the memory was last re-checked."""
        return self.precede(claim, touch) and self._is_since_kept(claim, touch.commit)

    def is_later(self, claim: Claim, commit: Commit) -> bool:
        """The same, for a commit as a whole."""
        is_after_origin = any(self._comes_after(origin, commit) for origin in self.of(claim))
        return is_after_origin and self._is_since_kept(claim, commit)

    def _is_since_kept(self, claim: Claim, commit: Commit) -> bool:
        kept = self._kept
        if not kept or kept.unsure or not kept.covers(self._document, claim.start):
            return True
        if self._project.log.find(kept.commit):
            return not self._project.log.contains(kept.commit, commit)
        return commit.time > kept.time

    def _precedes(self, origin: Origin, touch: Touch) -> bool:
        log = self._project.log
        path = fingerprints.of_text(touch.path)
        if not touch.after and path in origin.deleted:
            return False
        if not touch.after and origin.commit and not log.find(origin.commit):
            # That commit was rebased or squashed away, so its tree is all that can tell.
            return self._project.objects.has_path(origin.commit, touch.path)
        if not self._comes_after(origin, touch.commit):
            return False
        if touch.after and path in origin.edited:  # its first change since then was under way already
            earlier = (other for other in log.touches(touch.path) if other.order < touch.order)
            return any(self._comes_after(origin, other.commit) for other in earlier)
        return True

    def _comes_after(self, origin: Origin, commit: Commit) -> bool:
        log = self._project.log
        if log.find(origin.commit):
            return not log.contains(origin.commit, commit)
        return origin.time + MARGIN < commit.time

    def fingerprint(self, claim: Claim, written: str) -> list[str] | None:
        """Of a file outside git, when the passage was first seen. Empty for a folder, and None if it was not there."""
        if not self._stored.cited:
            return None
        passage = self._document.passage_at(claim.start)
        cited = self._stored.cited.get(fingerprints.of_passage(self._document.text[passage.start : passage.end]), {})
        return cited.get(fingerprints.of_text(written))
