"""What one run of the lint looks at. Each part is worked out when a rule first asks for it."""

import contextlib
import glob
import os
import re
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from functools import cached_property

from memkeeper.claims.judge import Judge, not_judged
from memkeeper.claims.standing import Standing, standing_of, worst_first
from memkeeper.claims.verdicts import Judgement, Verdict
from memkeeper.claude.folders import checkout_root
from memkeeper.claude.index_load import IndexLoad, load_index
from memkeeper.claude.instructions import Instruction, instructions, nested_instructions
from memkeeper.core import utf8
from memkeeper.core.config import Config
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import config_dir, is_inside
from memkeeper.graph.graph import Graph
from memkeeper.lint.similar import near_duplicates
from memkeeper.memory.decisions import Decision, decisions_folder, read_decisions
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept, load_kept
from memkeeper.memory.snapshot import INDEX, Snapshot, read_document
from memkeeper.project.gaps import NO_PROJECT, Gap, NoAnswer, completeness, unread_memory, unsearched
from memkeeper.project.project import Project
from memkeeper.project.small_files import read_small_file
from memkeeper.triggers.rules import Rule, rules_of

FULL_SECONDS = 120  # for asking about the project
_MAX_INDEX_VERSIONS = 200
_LINKED_FILE = r"\]\((?:\./)?([^()]+\.md)\)"


class LintScope:
    def __init__(self, snapshot: Snapshot, launch: str | None, config: Config, seconds: float = FULL_SECONDS) -> None:
        """`launch` is where a session would start. It is None for a folder whose project is not known."""
        self.snapshot = snapshot
        self.launch = launch and os.path.realpath(launch)
        self.config = config
        self.now = time.time()
        self.project: Project | None = None
        self.judge: Judge | None = None
        self.is_asked_about: Callable[[str, str], bool] = lambda file, rule: True  # a command may narrow this
        self.unsearched: set[str] = set()  # the files that the rule `secret` had to skip
        self._unchecked: dict[str, list[Verdict]] = {}  # by name, for each document that has been judged
        if launch and self.launch:
            self.project = Project(checkout_root(launch), seconds)
            self.judge = Judge(snapshot.folder, self.launch, self.project)

    def of(self, snapshot: Snapshot) -> "LintScope":
        """The same scope, with the folder as a plan would leave it. What git has said is kept."""
        scope = LintScope(snapshot, None, self.config)
        scope.launch = self.launch
        scope.project = self.project
        scope.judge = self.judge
        scope._unchecked = self._unchecked
        return scope

    @property
    def gaps(self) -> list[Gap]:
        """Why the check is not complete, if it is not."""
        return [*self.gaps_in_claims, *self.gaps_in_files]

    @property
    def gaps_in_files(self) -> list[Gap]:
        """A memory that cannot be read has escaped every rule, whichever were asked for."""
        gaps = []
        for name, why in self.snapshot.faults.items():
            if self.is_asked_about(name, "") and not self.dismisses("unreadable", name, name):
                gaps.append(unread_memory(name, why))
        for name in sorted(self.unsearched):
            if self.is_asked_about(name, "secret") and not self.dismisses("secret", name, name):
                gaps.append(unsearched(name))
        return gaps

    @property
    def gaps_in_claims(self) -> list[Gap]:
        gaps = list(self.project.gaps) if self.project else []
        for name, verdicts in self._unchecked.items():
            gaps += [verdict.gap for verdict in verdicts if verdict.gap and self._is_open(name, verdict)]
        return list(dict.fromkeys(gaps))

    def _is_open(self, name: str, verdict: Verdict) -> bool:
        """Whether an unchecked claim was asked about, and is neither settled nor dismissed."""
        if name in self.kept and verdict.is_settled_by(self.kept[name], self.snapshot.documents[name]):
            return False
        return self.is_asked_about(name, verdict.rule) and not self.dismisses(verdict.rule, name, verdict.claim.subject)

    def completeness(self) -> dict[str, object]:
        return completeness(self.gaps)

    def dismisses(self, rule: str, file: str, subject: str) -> bool:
        return any(self.config.dismisses(rule, name, subject) for name in (file, self.short_name(file)))

    def short_name(self, file: str) -> str:
        """An instruction file can be named from the project's root."""
        if not self.project:
            return file
        return file.replace("\\", "/").removeprefix(self.project.root.replace("\\", "/") + "/")

    @cached_property
    def project_files(self) -> list[str] | None:
        """None when they cannot be listed."""
        if not self.project:
            return None
        try:
            return self.project.files.all
        except NoAnswer as error:
            self.project.gaps.append(error.gap)
            return None

    @cached_property
    def kept(self) -> dict[str, Kept]:
        """Memories that were re-checked, where any of that still applies."""
        documents = self.snapshot.documents
        records = load_kept(self.snapshot.folder).items()
        return {name: kept for name, kept in records if name in documents and kept.applies_to(documents[name])}

    def forget_kept(self) -> None:
        self.kept = {}
        if self.judge:
            self.judge.kept = {}

    @cached_property
    def index_load(self) -> IndexLoad:
        index = self.snapshot.documents.get(INDEX)
        return load_index(index.text if index else "")

    @cached_property
    def instructions(self) -> list[Instruction]:
        if not self.launch:
            return []
        return instructions(self.launch)

    @cached_property
    def every_instruction(self) -> list[Instruction]:
        """With those of subfolders, which load on demand. Without git, finding them would take too long."""
        if not self.launch or not self.project or not self.project.git.is_repo:
            return self.instructions
        return [*self.instructions, *nested_instructions(self.launch, self.project_files or (), self.instructions)]

    @cached_property
    def instruction_documents(self) -> dict[str, Document]:
        """Imported code and data are left out, as is a memory that CLAUDE.md imports."""
        folder = os.path.realpath(self.snapshot.folder)
        documents = {}
        for item in self.every_instruction:
            is_markdown = item.text and item.path.endswith(".md")
            if is_markdown and not is_inside(os.path.realpath(item.path), folder):
                documents[item.path] = Document(item.path, item.text, os.path.getmtime(item.path))
        return documents

    @cached_property
    def texts_on_memory(self) -> list[str]:
        """The instruction files, and the project's skills, commands and subagents, that speak of memory."""
        texts = [item.text for item in self.instructions]
        if self.project:
            claude_folder = os.path.join(glob.escape(self.project.root), ".claude")
            for pattern in ("skills/*/SKILL.md", "commands/*.md", "agents/*.md"):
                for path in glob.glob(os.path.join(claude_folder, pattern)):
                    texts.append(utf8.lossy(read_small_file(path)))
        return [text for text in texts if "memory" in text.lower()]

    @cached_property
    def pages_behind_index(self) -> list[str]:
        """The texts of the project's pages that MEMORY.md points to. One may be an index of its own."""
        index = self.snapshot.documents.get(INDEX)
        if not index or not self.project:
            return []
        named = {os.path.join(self.project.root, path) for path in re.findall(r"\w[\w./-]*\.md", index.text)}
        linked = {os.path.join(self.snapshot.folder, link.target) for link in index.scan.links}
        folder = os.path.realpath(self.snapshot.folder)
        pages = {os.path.realpath(path) for path in named | linked if path.endswith(".md") and os.path.isfile(path)}
        own = (path for path in pages if is_inside(path, self.project.root) and not is_inside(path, folder))
        return [utf8.lossy(read_small_file(path)) for path in own]

    @cached_property
    def imported_paths(self) -> set[str]:
        """Real paths of the files that load by an `@import`. Some may be memories."""
        return {os.path.realpath(item.path) for item in self.instructions if item.imported and item.text}

    def is_imported(self, name: str) -> bool:
        if not self.imported_paths:
            return False
        path = os.path.join(self.snapshot.folder, name)
        return os.path.realpath(path) in self.imported_paths

    def path_in_project(self, name: str) -> str:
        """Where git knows a file of the memory folder. Empty unless the folder lies in a repository's checkout."""
        if not self.project or not self.project.git.is_repo:
            return ""
        path = os.path.join(os.path.realpath(self.snapshot.folder), name)
        if not is_inside(path, self.project.root):
            return ""
        return os.path.relpath(path, self.project.root).replace(os.sep, "/")

    @cached_property
    def struck_from_index(self) -> set[str]:
        """The files whose entries a commit took out of MEMORY.md. People shorten the index and leave the files."""
        path = self.path_in_project(INDEX)
        if not self.project or not path:
            return set()
        try:
            touches = self.project.log.touches(path)
            blobs = [touch.after for touch in touches if touch.commit.id and touch.after]
            versions = list(self.project.objects.read_many(blobs[-_MAX_INDEX_VERSIONS:]))
        except NoAnswer as error:
            self.project.gaps.append(error.gap)
            return set()
        ever_linked: set[str] = set()
        last_linked: set[str] = set()
        for data in versions:
            text = utf8.lossy(data or b"")
            last_linked = set(re.findall(_LINKED_FILE, text))
            ever_linked |= last_linked
        return ever_linked - last_linked

    @cached_property
    def retired_documents(self) -> list[Document]:
        found = []
        for name in self.snapshot.retired:
            with contextlib.suppress(OSError, MemkeeperError):
                found.append(read_document(name, os.path.join(self.snapshot.folder, name)))
        return found

    @cached_property
    def twins(self) -> list[tuple[Document, Document]]:
        """Pairs of memories with nearly the same words."""
        originals = (memory for memory in self.snapshot.memories if memory.name not in self.snapshot.conflict_copies)
        memories = sorted(originals, key=lambda memory: memory.name, reverse=True)
        pairs = near_duplicates([memory.body for memory in memories])
        return [(memories[place], memories[earlier]) for place, earlier in pairs]

    def document(self, name: str) -> Document | None:
        return self.snapshot.documents.get(name) or self.instruction_documents.get(name)

    @cached_property
    def decisions(self) -> list[Decision]:
        if not self.project:
            return []
        return read_decisions(decisions_folder(self.project.root))

    @cached_property
    def rules(self) -> list[Rule]:
        """None at all when triggers are switched off."""
        if "triggers" in self.config.silenced:
            return []
        return rules_of(self.snapshot, self.launch)

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.snapshot)

    @cached_property
    def claimants(self) -> list[Document]:
        """The documents whose claims are checked."""
        own = [*self.snapshot.indexes, *self.snapshot.memories]
        originals = [document for document in own if document.name not in self.snapshot.conflict_copies]
        return [*originals, *self.instruction_documents.values()]

    @cached_property
    def judgements(self) -> dict[str, Judgement]:
        # The user's own CLAUDE.md speaks of all projects.
        shared = {item.path for item in self.instructions if item.scope in ("user", "managed")}
        if self.project:
            shared |= {path for path in self.instruction_documents if not is_inside(path, self.project.root)}
        return self._judge_all(self.claimants, shared)

    def _judge_all(self, documents: list[Document], shared: Collection[str] = ()) -> dict[str, Judgement]:
        if self.judge:
            judgements = self.judge.judge_all(documents, shared)
        elif is_inside(self.snapshot.folder, os.path.join(config_dir(), "agent-memory")):  # it has no one project
            judgements = {document.name: Judgement() for document in documents}
        else:
            judgements = {document.name: not_judged(document, NO_PROJECT) for document in documents}
        for name, judgement in judgements.items():
            self._unchecked[name] = [verdict for verdict in judgement.verdicts if verdict.gap]
        return judgements

    @cached_property
    def verdicts_by_rule(self) -> dict[str, list[tuple[Document, Verdict]]]:
        found: dict[str, list[tuple[Document, Verdict]]] = defaultdict(list)
        for document in self.claimants:
            for verdict in self.judgements[document.name].verdicts:
                if not verdict.gap:
                    found[verdict.rule].append((document, verdict))
        return found

    def standings(self, names: list[str] | None = None) -> list[Standing]:
        """Of those files, or of every memory and index. Worst first."""
        if names is None:
            documents = [document for document in self.claimants if document.name in self.snapshot.documents]
        else:
            documents = [self.snapshot.documents[name] for name in names]
        judgements = self._judge_all(documents)
        return worst_first(
            [standing_of(one, judgements[one.name], self.kept.get(one.name), self.config) for one in documents]
        )
