"""Judge documents, and remember the results for as long as the project stays as it is.

A run that finds them all remembered loads none of the kinds of claim.
"""

import os
import zlib
from functools import cached_property
from typing import TYPE_CHECKING, Any

from memkeeper.claims.verdicts import NOTHING_AGAINST, Claim, Judgement
from memkeeper.core import cache
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept, load_kept
from memkeeper.project.git import GAPS_OF_THE_CLONE, Gap, NoAnswer
from memkeeper.project.project import Project

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable

    from memkeeper.claims.inquiry import Inquiry, Setting

_Key = tuple[Any, ...]
_Remembered = tuple[_Key, tuple[Any, ...], list[tuple[Any, ...]]]  # with the packed judgement, and its gaps


class Judge:
    def __init__(self, folder: str, launch: str, project: Project) -> None:
        self.folder = folder
        self.launch = launch
        self.project = project
        self.on_progress: Callable[[int, int], object] = lambda done, total: None
        self._cache_name = f"judgements-{zlib.crc32(os.fsencode(launch)):08x}"  # each worktree has its own
        self._stamp: object = None
        self._remembered: dict[str, _Remembered] = {}
        self._unsure: dict[_Key, Judgement] = {}  # those with passing gaps, which the next run has to try again

    @cached_property
    def kept(self) -> dict[str, Kept]:
        return load_kept(self.folder)

    def kept_as_it_is(self, document: Document) -> Kept | None:
        """Its last re-check, unless it has changed since."""
        kept = self.kept.get(document.name)
        return kept if kept and kept.checksum == document.checksum else None

    def judge_all(self, documents: "Iterable[Document]", shared: "Collection[str]" = ()) -> dict[str, Judgement]:
        """By name. `shared` names those that are not about this project. What git cannot answer is a gap."""
        documents = list(documents)
        known: dict[str, Judgement | None] = {}
        try:
            self._recall()
            known = {document.name: self._known(document) for document in documents}
            self._work_out([document for document in documents if known[document.name] is None], shared)
        except NoAnswer as error:
            self.project.gaps.append(error.gap)
        return {
            document.name: known.get(document.name) or self._known(document) or NOTHING_AGAINST
            for document in documents
        }

    def _key(self, document: Document) -> _Key:
        kept = self.kept_as_it_is(document)
        return *document.identity, document.mtime, kept and kept.time

    def _known(self, document: Document) -> Judgement | None:
        key = self._key(document)
        remembered_key, packed, gaps = self._remembered.get(document.name, (None, (), ()))
        if remembered_key != key:
            return self._unsure.get(key)
        self.project.gaps += map(Gap._make, gaps)
        return Judgement.unpack(packed)

    def _recall(self) -> None:
        """Without git nothing tells cheaply that the project is unchanged, so nothing is remembered."""
        if self._stamp or not self.project.git.is_repo:
            return
        self._stamp = self.project.stamp()
        cached = cache.load(self.folder, self._cache_name)
        if cached.get("stamp") != self._stamp:
            return
        if all(self.project.probe(path) == was_there for path, was_there in cached["probes"].items()):
            self._remembered = cached["judgements"]

    @cached_property
    def _setting(self) -> "Setting":
        from memkeeper.claims.inquiry import Setting

        return Setting(self.folder, self.launch, self.project)

    def inquiry(self, document: Document, is_about_project: bool = True) -> "Inquiry":
        from memkeeper.claims.inquiry import Inquiry

        return Inquiry(document, self._setting, is_about_project, self.kept_as_it_is(document))

    def _work_out(self, due: list[Document], shared: "Collection[str]") -> None:
        if not due:
            return
        claims = self._claims(due, shared)
        self.project.words.expect(claim.name for own in claims.values() for claim in own if claim.name)
        try:
            for done, document in enumerate(due):
                self.on_progress(done, len(due))
                self._work_out_one(document, claims[document.name], document.name not in shared)
        finally:  # a run that is short of time leaves the next one less to do
            if self._stamp:
                content = {"stamp": self._stamp, "probes": self.project.probes, "judgements": self._remembered}
                cache.save(self.folder, self._cache_name, content)

    def _work_out_one(self, document: Document, claims: list[Claim], is_about_project: bool) -> None:
        from memkeeper.claims.judging import judge_claims

        key = self._key(document)
        gaps_before = len(self.project.gaps)
        judgement = judge_claims(claims, self.inquiry(document, is_about_project))
        gaps = set(self.project.gaps[gaps_before:])
        if gaps.issubset(GAPS_OF_THE_CLONE):
            self._remembered[document.name] = key, judgement.pack(), [(*gap,) for gap in sorted(gaps)]
        else:
            self._unsure[key] = judgement

    def _claims(self, documents: "Collection[Document]", shared: "Collection[str]") -> dict[str, list[Claim]]:
        """They outlast a commit, since they depend on the text and on little else."""
        from memkeeper.claims.judging import find_claims

        is_about_project = any(document.name not in shared for document in documents)
        dropped = self.project.declared.dropped_names if is_about_project else frozenset()
        cached = cache.load(self.folder, "claims")
        known = cached["claims"] if cached.get("dropped") == dropped else {}
        found = {}
        has_learnt = False
        try:
            for document in documents:
                identity, rows = known.get(document.name, (None, []))
                if identity != document.identity:
                    self.project.git.seconds_left()
                    rows = [tuple(claim) for claim in find_claims(document, dropped)]
                    known[document.name] = document.identity, rows
                    has_learnt = True
                found[document.name] = [Claim(*row) for row in rows]
        finally:
            if has_learnt:
                cache.save(self.folder, "claims", {"dropped": dropped, "claims": known})
        return found
