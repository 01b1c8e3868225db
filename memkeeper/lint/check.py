"""What one run of the lint looks at. Each part is worked out when a rule first asks for it."""

import os
import time
from functools import cached_property
from typing import TYPE_CHECKING

from memkeeper.claude.folders import checkout_root, is_inside
from memkeeper.claude.index_load import IndexLoad, load_index
from memkeeper.claude.instructions import Instruction, instructions
from memkeeper.config import Config
from memkeeper.lint.paths import Judged, PathJudge
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept, checksum, load_kept
from memkeeper.memory.snapshot import INDEX, Snapshot
from memkeeper.repo.files import Files
from memkeeper.repo.git import Git
from memkeeper.repo.removals import Removals

if TYPE_CHECKING:
    from memkeeper.graph.model import Graph
    from memkeeper.memory.decisions import Decision

HOOK_GIT_SECONDS = 3
FULL_GIT_SECONDS = 120


class Check:
    def __init__(
        self, snapshot: Snapshot, launch: str | None, config: Config, hurried: bool = False, now: float = 0
    ) -> None:
        """`launch` is where a session would start. It is None for a folder whose project is not known."""
        self.snapshot = snapshot
        self.launch = launch and os.path.realpath(launch)
        self.config = config
        self.hurried = hurried
        self.now = now or time.time()
        budget = HOOK_GIT_SECONDS if hurried else FULL_GIT_SECONDS
        self.files = Files(Git(checkout_root(launch), budget)) if launch else None
        self.removals = Removals(self.files) if self.files else None

    def of(self, snapshot: Snapshot) -> "Check":
        """The same check of the folder as a plan would leave it. What git has said is kept."""
        check = Check(snapshot, self.launch, self.config, self.hurried, self.now)
        check.files, check.removals = self.files, self.removals
        return check

    @cached_property
    def kept(self) -> dict[str, Kept]:
        """Memories that were re-checked and have not changed since."""
        documents = self.snapshot.documents
        kept = load_kept(self.snapshot.folder).items()
        return {
            name: entry for name, entry in kept if name in documents and entry.checksum == checksum(documents[name])
        }

    @property
    def out_of_time(self) -> bool:
        return bool(self.files and self.files.git.timed_out)

    @cached_property
    def index_load(self) -> IndexLoad:
        index = self.snapshot.documents.get(INDEX)
        return load_index(index.text if index else "")

    @cached_property
    def instructions(self) -> list[Instruction]:
        return instructions(self.launch) if self.launch else []

    @cached_property
    def instruction_documents(self) -> dict[str, Document]:
        """Imported code and data are left out, as is a memory that CLAUDE.md imports."""
        folder = os.path.realpath(self.snapshot.folder)
        paths = {item.path: item.text for item in self.instructions if item.text and item.path.endswith(".md")}
        return {
            path: Document(path, text, os.path.getmtime(path))
            for path, text in paths.items()
            if not is_inside(os.path.realpath(path), folder)
        }

    @cached_property
    def about_project(self) -> list[Document]:
        """The documents that speak of this project. The user's own CLAUDE.md speaks of them all."""
        root = self.files.root if self.files else ""
        shared = {item.path for item in self.instructions if item.scope in ("user", "managed")}
        own = [d for path, d in self.instruction_documents.items() if is_inside(path, root) and path not in shared]
        return [*self.snapshot.indexes, *self.snapshot.memories, *own]

    @cached_property
    def decisions(self) -> "list[Decision]":
        from memkeeper.memory.decisions import decisions_folder, read_decisions

        return read_decisions(decisions_folder(self.files.root)) if self.files else []

    @cached_property
    def graph(self) -> "Graph | None":
        if not self.snapshot.entities:
            return None
        from memkeeper.graph.model import Graph

        return Graph(self.snapshot)

    @cached_property
    def paths(self) -> list[Judged]:
        judge = PathJudge(self.snapshot, self.removals, self.launch)
        own = {document.name for document in self.about_project}
        shared = [document for path, document in self.instruction_documents.items() if path not in own]
        return judge.judge(self.about_project, shared)
