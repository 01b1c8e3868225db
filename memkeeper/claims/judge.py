"""Judge documents, and remember the results for as long as the project stays as it is."""

import os
import zlib
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import Any

from memkeeper.claims.inquiry import Inquiry, Setting
from memkeeper.claims.judging import find_claims, has_claims, judge_claims
from memkeeper.claims.shared_folder import in_shared_folder
from memkeeper.claims.verdicts import NOTHING_AGAINST, Claim, Judgement, unchecked
from memkeeper.core import cache
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept, load_kept
from memkeeper.project.gaps import MISSING_OBJECTS, OUT_OF_TIME, Gap, NoAnswer
from memkeeper.project.project import Project
from memkeeper.project.sharing import other_projects
from memkeeper.project.stamp import probes_hold

_Key = tuple[Any, ...]  # all that a judgement depends on, apart from the project
_Packed = tuple[Any, ...]


class Judge:
    def __init__(self, folder: str, launch: str, project: Project) -> None:
        self.folder = folder
        self.launch = launch
        self.project = project
        self.on_progress: Callable[[int, int], object] = lambda done, total: None
        self._setting = Setting(folder, launch, project)
        self._cache_name = f"judgements-{zlib.crc32(os.fsencode(launch)):08x}"  # each worktree has its own
        self.stamp: tuple[object, ...] = ()  # of the project, as it was before anything was judged
        self._remembered: dict[str, tuple[_Key, _Packed]] = {}

    @cached_property
    def kept(self) -> dict[str, Kept]:
        return load_kept(self.folder)

    def kept_for(self, document: Document) -> Kept | None:
        """Its last re-check, if any of it still applies."""
        kept = self.kept.get(document.name)
        return kept if kept and kept.applies_to(document) else None

    @cached_property
    def other_projects(self) -> list[str]:
        """The roots of those that keep their memory in this folder too."""
        return other_projects(self.folder, self.launch)

    def inquiry(self, document: Document, is_about_project: bool = True) -> Inquiry:
        return Inquiry(document, self._setting, is_about_project, self.kept_for(document))

    def judge_all(self, documents: Iterable[Document], shared: Collection[str] = ()) -> dict[str, Judgement]:
        """By name. `shared` names those that are not about this project. What cannot be judged is unchecked."""
        documents = list(documents)
        judgements: dict[str, Judgement] = {}
        try:
            self._recall()
            judgements |= {one.name: known for one in documents if (known := self._known(one)) is not None}
            self._work_out([one for one in documents if one.name not in judgements], shared, judgements)
        except NoAnswer as error:
            judgements |= {one.name: not_judged(one, error.gap) for one in documents if one.name not in judgements}
        return {name: self._allowing_for_others(name, judgement) for name, judgement in judgements.items()}

    def _allowing_for_others(self, name: str, judgement: Judgement) -> Judgement:
        is_instruction_file = os.path.isabs(name)
        if is_instruction_file or not judgement.verdicts or not self.other_projects:
            return judgement
        return in_shared_folder(judgement, self.other_projects)

    def _key(self, document: Document) -> _Key:
        kept = self.kept_for(document)
        return *document.identity, document.mtime, kept and kept.time

    def _known(self, document: Document) -> Judgement | None:
        key, packed = self._remembered.get(document.name, (None, ()))
        return Judgement.unpack(packed) if key == self._key(document) else None

    def _recall(self) -> None:
        if self.stamp:
            return
        self.stamp = self.project.stamp()
        cached = cache.load(self.folder, self._cache_name)
        if cached.get("stamp") == self.stamp and probes_hold(cached["probes"]):
            self._remembered = cached["judgements"]
            self.project.probes.update(cached["probes"])  # they are saved again with those judgements

    def _work_out(self, due: list[Document], shared: Collection[str], judgements: dict[str, Judgement]) -> None:
        """Adds to `judgements` as it goes, so that they stand if time runs out."""
        if not due:
            return
        claims = self._claims(due, shared)
        self.project.words.expect(claim.name for own in claims.values() for claim in own if claim.name)
        try:
            for done, document in enumerate(due):
                self.on_progress(done, len(due))
                judgement = judge_claims(claims[document.name], self.inquiry(document, document.name not in shared))
                judgements[document.name] = judgement
                if all(map(_holds_with_the_stamp, judgement.gaps)):
                    self._remembered[document.name] = self._key(document), judgement.pack()
        finally:  # a run that is short of time leaves the next one less to do
            if self.stamp:
                content = {"stamp": self.stamp, "probes": self.project.probes, "judgements": self._remembered}
                cache.save(self.folder, self._cache_name, content)

    def _claims(self, documents: list[Document], shared: Collection[str]) -> dict[str, list[Claim]]:
        """They outlast a commit, since they depend on the text and on little else."""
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


def _holds_with_the_stamp(gap: Gap) -> bool:
    """A few missing objects arrive loose, which the stamp does not see."""
    return gap.lasts and gap != MISSING_OBJECTS


def not_judged(document: Document, gap: Gap) -> Judgement:
    """For a document whose project could not be asked at all. One that claims nothing has nothing to be checked."""
    if gap != OUT_OF_TIME and not has_claims(document):
        return NOTHING_AGAINST
    return Judgement((unchecked(Claim("", 0, ""), gap),))
