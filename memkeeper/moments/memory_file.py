"""What the hooks on a Read and on a save share: the one memory that a tool call names."""

import os

from memkeeper.claude.events import Event, Reply, tool_context
from memkeeper.claude.folders import AGENT_FOLDERS, checkout_root, memory_dir, project_root
from memkeeper.core.paths import config_dir, same_file
from memkeeper.lock.guard import memory_folder_of

TYPE_CHECKING = False  # most tool calls name no memory, and should not pay for these imports
if TYPE_CHECKING:
    from collections.abc import Callable

    from memkeeper.claims.verdicts import Judgement
    from memkeeper.core.config import Config
    from memkeeper.memory.document import Document
    from memkeeper.memory.kept import Kept


class MemoryFile:
    def __init__(self, event: Event, folder: str, document: "Document", config: "Config") -> None:
        from memkeeper.claims.judge import Judge
        from memkeeper.memory.document import Document
        from memkeeper.moments.limits import NOTE_CHARACTERS, NOTE_PROJECT_SECONDS, session_launch
        from memkeeper.project.project import Project

        self.event = event
        self.folder = folder
        self._is_in_own_folder = same_file(folder, memory_dir(event.launch))
        self._whole = document
        self.document = Document(document.name, document.text, document.mtime)
        self.document.skim(NOTE_CHARACTERS)
        self.is_skimmed = len(document.text) > NOTE_CHARACTERS
        self.config = config
        self.launch = session_launch(event)
        self.judge = Judge(folder, self.launch, Project(checkout_root(self.launch), NOTE_PROJECT_SECONDS))

    @property
    def path(self) -> str:
        return os.path.join(self.folder, self.document.name)

    def command(self, name: str) -> str:
        """The command line that runs one of our commands on this memory."""
        from memkeeper.core.launcher import command

        folder_option = [] if self._is_in_own_folder else ["--memory", self.folder]
        return command(name, self.document.name, *folder_option)

    @property
    def is_about_project(self) -> bool:
        """The session's own folder is, and so are those of its subagents. Claude may also open another project's."""
        if self._is_in_own_folder:
            return True
        owners = (self.launch, checkout_root(self.launch), project_root(self.launch), self.event.launch)
        homes = [os.path.join(owner, ".claude", kind) for owner in owners for kind in AGENT_FOLDERS]
        homes.append(os.path.join(config_dir(), "agent-memory"))
        return any(same_file(os.path.join(home, os.path.basename(self.folder)), self.folder) for home in homes)

    @property
    def kept(self) -> "Kept | None":
        return self.judge.kept_as_it_is(self._whole)

    def judgement(self) -> "Judgement":
        """Loads no other memory."""
        shared = [] if self.is_about_project else [self.document.name]
        return self.judge.judge_all([self.document], shared)[self.document.name]


def note_on(event: Event, moment: str, write_note: "Callable[[MemoryFile], str]") -> Reply | None:
    """`moment` is its key under `hooks` in the config."""
    path = event.text("tool_input", "file_path")
    if not path.endswith(".md"):
        return None
    path = os.path.normpath(os.path.join(event.cwd, path))
    folder = memory_folder_of(path, event.launch)
    if not folder:
        return None
    from memkeeper.claude.budget import OutOfTime, within
    from memkeeper.moments.limits import NOTE_SECONDS

    def work() -> str:
        memory = _open(event, folder, path, moment)
        return write_note(memory) if memory else ""

    try:
        return tool_context(event, within(NOTE_SECONDS, work))
    except OutOfTime:
        return {"systemMessage": f"memkeeper: a memory was not checked, as that took over {NOTE_SECONDS} seconds."}


def _open(event: Event, folder: str, path: str, moment: str) -> MemoryFile | None:
    from memkeeper.core.config import config_or_defaults
    from memkeeper.core.errors import MemkeeperError
    from memkeeper.memory.snapshot import GRAPH, is_live, read_document

    parent, file = os.path.split(path)
    name = os.path.relpath(os.path.join(os.path.realpath(parent), file), folder).replace(os.sep, "/")
    if name.startswith("../"):  # a link that leads into the folder
        name = os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/")
    config = config_or_defaults(folder)
    if moment in config.silenced or not is_live(name) or name.startswith(GRAPH):
        return None
    try:
        document = read_document(name, path)
    except (MemkeeperError, OSError):  # the session's start reports it
        return None
    return MemoryFile(event, folder, document, config)
