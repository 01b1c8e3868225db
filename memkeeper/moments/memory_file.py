"""What the notes on a Read and on a save share: one memory, ready to be judged."""

import os
from functools import cached_property

from memkeeper.claims.judge import Judge
from memkeeper.claims.verdicts import Judgement
from memkeeper.claude.events import Event
from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core.command_line import command
from memkeeper.core.config import config_or_defaults
from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import same_file
from memkeeper.memory.document import Document
from memkeeper.memory.kept import Kept
from memkeeper.memory.snapshot import GRAPH, INDEX, Snapshot, is_live, read_document, use_cached_credentials
from memkeeper.moments.limits import NOTE_CHARACTERS, NOTE_PROJECT_SECONDS
from memkeeper.project.project import Project


class MemoryFile:
    def __init__(
        self, event: Event, folders: SessionFolders, folder: str, document: Document, judge: Judge | None = None
    ) -> None:
        self.event = event
        self.folders = folders
        self.folder = folder
        self.path = os.path.join(folder, document.name)
        self._whole = document
        self.is_skimmed = len(document.text) > NOTE_CHARACTERS
        self.document = _start_of(document) if self.is_skimmed else document
        self.config = config_or_defaults(folder)
        self.judge = judge or Judge(folder, folders.launch, Project(folders.checkout, NOTE_PROJECT_SECONDS))

    @cached_property
    def snapshot(self) -> Snapshot:
        snapshot = Snapshot.read(self.folder)
        if INDEX in snapshot.documents:
            use_cached_credentials(self.folder, snapshot.documents[INDEX])
        return snapshot

    def command(self, name: str) -> str:
        """The command line that runs one of our commands on this memory."""
        folder_option = [] if same_file(self.folder, self.folders.memory) else ["--memory", self.folder]
        return command(name, self.document.name, *folder_option)

    @property
    def is_about_project(self) -> bool:
        return self.folders.is_about_project(self.folder)

    @property
    def kept(self) -> Kept | None:
        return self.judge.kept_for(self._whole)

    def judgement(self) -> Judgement:
        """Loads no other memory."""
        shared = [] if self.is_about_project else [self.document.name]
        return self.judge.judge_all([self.document], shared)[self.document.name]


def _start_of(document: Document) -> Document:
    start = Document(document.name, document.text, document.mtime)
    start.skim(NOTE_CHARACTERS)
    return start


def is_checked(name: str) -> bool:
    return is_live(name) and not name.startswith(GRAPH)


def open_memory(event: Event, folders: SessionFolders, folder: str, name: str) -> MemoryFile | None:
    if not is_checked(name):
        return None
    try:
        document = read_document(name, os.path.join(folder, name))
    except (MemkeeperError, OSError):  # the session's start reports it
        return None
    return MemoryFile(event, folders, folder, document)
