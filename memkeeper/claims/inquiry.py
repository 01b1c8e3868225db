"""All that a kind of claim may consult about one document."""

import os
import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property

from memkeeper.claims import stored_origins
from memkeeper.claims.mentions import Mention
from memkeeper.claims.origins import Origins
from memkeeper.claims.page import Page
from memkeeper.claims.tense import Context
from memkeeper.claims.verdicts import Claim
from memkeeper.claude.folders import project_root
from memkeeper.core.paths import is_inside
from memkeeper.memory.bygone import is_account, is_bygone, is_named_like_log
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept
from memkeeper.project import source
from memkeeper.project.commit import Commit
from memkeeper.project.project import Project

_NAME = r"[\w-]+(?:\.[\w-]+)*"
_REACH = 400  # characters of a sentence, on each side of a claim


class Setting:
    """What the inquiries into one folder's documents share."""

    def __init__(self, folder: str, launch: str, project: Project) -> None:
        self.folder = os.path.realpath(folder)
        self.launch = launch
        self.project = project
        self._lines: dict[str, set[bytes]] = {}

    @cached_property
    def stored_origins(self) -> stored_origins.StoredOrigins:
        return stored_origins.load(self.folder)

    @cached_property
    def project_names(self) -> set[str]:
        """People put the project's own name in front of a path. The folder may be called something else here."""
        folders = {os.path.basename(root).lower() for root in (self.project.root, project_root(self.project.root))}
        return folders | self.project.git.remote_names()

    @cached_property
    def file_stems(self) -> set[str]:
        """A module, a script or a memory is often named without its extension."""
        memories = os.listdir(self.folder) if os.path.isdir(self.folder) else []
        return {path.rpartition("/")[2].partition(".")[0] for path in (*self.project.files.present.paths, *memories)}

    def lines_of(self, blob: str) -> set[bytes]:
        """One version's lines. Many documents rest on the same few files."""
        if blob not in self._lines:
            (data,) = self.project.objects.read_many([blob])
            lines = (data or blob.encode()).split(b"\n")  # a version that git lacks counts as wholly different
            self._lines[blob] = set(map(bytes.strip, lines))
        return self._lines[blob]

    @cached_property
    def words_beside_spaces(self) -> set[str]:
        project = self.project
        paths = (project.root.replace(os.sep, "/"), *project.files.all, *project.log.deleted_files)
        names = {name for path in paths if " " in path for name in path.split("/") if " " in name}
        return set(re.findall(r"\w+", " ".join(names)))


class Inquiry:
    def __init__(self, document: Document, setting: Setting, is_about_project: bool, kept: Kept | None) -> None:
        """The user's own CLAUDE.md speaks of all projects, and so is not about this one."""
        self.document = document.as_authored  # all offsets in an inquiry are into the author's own text
        self.remarks = document.remarks
        self.setting = setting
        self.project = setting.project
        self.is_about_project = is_about_project
        self.file = os.path.join(setting.folder, document.name)
        self.told_of_change: dict[tuple[str, str], bool] = {}  # by kind and name, as it is worked out
        self.renamed: dict[str, str] = {}  # each path that a remark settles, to its new name, as it is worked out
        self._kept = kept

    @cached_property
    def page(self) -> Page:
        return Page(self.document)

    @cached_property
    def origins(self) -> Origins:
        return Origins(self.document, self.file, self.project, self.setting.stored_origins, self._kept)

    @cached_property
    def is_bygone(self) -> bool:
        return is_bygone(self.document)

    @cached_property
    def is_account(self) -> bool:
        return is_account(self.document)

    def context(self, claim: Claim) -> Context:
        document = self.document
        passage = document.passage_at(claim.start)
        before = document.text[max(passage.start, claim.start - _REACH) : claim.start]
        after = document.text[claim.end : min(passage.end, claim.end + _REACH)]
        sequel = document.text[passage.end : passage.end + _REACH].partition(". ")[0].partition("\n")[0]
        return Context(self.is_bygone or self._sums_up_a_log(claim), passage, before, after, sequel)

    def _sums_up_a_log(self, claim: Claim) -> bool:
        """An index's entry is as much a record as the file that it stands for."""
        if not self.document.scan.is_index:
            return False
        start, end = self.document.line_span(claim.start)
        first = next((link for link in self.document.scan.links if start <= link.start < end), None)
        return bool(first and self.document.is_entry(first) and is_named_like_log(first.target))

    def needs_history_since(self, claim: Claim) -> None:
        """Leave the claim unchecked if some commits are missing, unless it was written at one that is not."""
        log = self.project.log
        if log.gaps and not self.origins.is_recorded_in_log(claim):
            self.project.gaps.extend(log.gaps)

    def identifiers_beside(self, claim: Claim) -> list[Mention]:
        """Those in the same sentence."""
        passage = self.document.passage_at(claim.start)
        identifiers = self.page.identifiers
        first = bisect_left(identifiers, (max(passage.start, claim.start - _REACH), ""))
        last = bisect_left(identifiers, (min(passage.end, claim.end + _REACH), ""))
        return identifiers[first:last]

    def places_of(self, name: str) -> list[int]:
        """Where the document has this name, or a path that ends in it."""
        if re.fullmatch(_NAME, name):
            return self._places.get(name, [])
        return [match.start() for match in re.finditer(rf"(?<![\w-]){re.escape(name)}(?![\w/-])", self.document.text)]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        """Each dotted name by each of its endings: `Game.setMode` also counts as `setMode`."""
        places = defaultdict(list)
        for match in re.finditer(_NAME, self.document.text):
            places[match[0]].append(match.start())
            last_part = match[0].rpartition(".")[2]
            if last_part != match[0]:
                places[last_part].append(match.end() - len(last_part))
        return places

    def is_memory(self, path: str) -> bool:
        """Whether one of the project's files is in the memory folder, where that is committed."""
        return is_inside(os.path.join(self.project.root, path), self.setting.folder)

    def changes_code(self, commit: Commit) -> bool:
        """A commit to notes or task lists speaks of work, and does none."""
        paths = (touch.path for touch in self.project.log.touches_of(commit))
        return any(source.is_code(path) and not self.is_memory(path) for path in paths)
