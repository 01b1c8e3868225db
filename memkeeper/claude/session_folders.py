"""The folders of a running session: its checkout, its memory, its subagents' memory, and the one that holds a path."""

import os
from functools import cached_property

from memkeeper.claude.events import Event
from memkeeper.claude.folders import AGENT_FOLDERS, checkout_root, is_standard_memory_dir, memory_dir, project_root
from memkeeper.claude.settings import load
from memkeeper.core.paths import config_dir, is_inside, lineage, same_file


class SessionFolders:
    def __init__(self, event: Event) -> None:
        self._event = event
        self._is_memory: dict[str, bool] = {}

    @cached_property
    def launch(self) -> str:
        """Where the session started, or the worktree of the same project that it has entered since."""
        launch = self._event.launch
        if self._event.cwd != launch:
            entered = checkout_root(self._event.cwd)
            if entered != checkout_root(launch) and project_root(entered) == project_root(launch):
                return entered
        return os.path.realpath(launch)

    @cached_property
    def checkout(self) -> str:
        return checkout_root(self.launch)

    @cached_property
    def memory(self) -> str:
        """The session's own memory folder, as the client spells it. It may not exist yet."""
        return memory_dir(self._event.launch)

    @cached_property
    def of_subagents(self) -> list[str]:
        """The memory folders that its subagents have so far."""
        found = _folders_in(os.path.join(config_dir(), "agent-memory"))
        for owner in {self.launch, self.checkout, project_root(self.checkout), os.path.realpath(self._event.launch)}:
            for kind in AGENT_FOLDERS:
                folders = _folders_in(os.path.join(owner, ".claude", kind))
                found += [folder for folder in folders if _may_be_followed(folder, owner)]
        return sorted(found)

    def is_about_project(self, folder: str) -> bool:
        """The session's own memory is, and so is that of its subagents. Claude may also open another project's."""
        return same_file(folder, self.memory) or any(same_file(folder, own) for own in self.of_subagents)

    def memory_holding(self, path: str) -> str | None:
        """The real path of the memory folder, of any project, that an absolute path lies in."""
        # A link may lead into a memory folder, or sit in one and lead out.
        for spelling in dict.fromkeys([os.path.realpath(path), path]):
            for folder in lineage(spelling):
                if self._holds_memory(folder):
                    return os.path.realpath(folder)
        return None

    def _holds_memory(self, folder: str) -> bool:
        if folder not in self._is_memory:
            is_known = is_standard_memory_dir(folder) or same_file(folder, self.memory)
            self._is_memory[folder] = is_known or _has_our_lock(folder)
        return self._is_memory[folder]


def _folders_in(parent: str) -> list[str]:
    try:
        return [entry.path for entry in os.scandir(parent) if entry.is_dir()]
    except OSError:
        return []


def _may_be_followed(folder: str, project: str) -> bool:
    """A cloned repository could link to any folder of the user's, and it would be copied into the history."""
    return is_inside(os.path.realpath(folder), project) or os.path.isfile(os.path.join(folder, "MEMORY.md"))


def _has_our_lock(folder: str) -> bool:
    """That gives away a folder which another project's settings chose. Other programs have `.lock` folders too."""
    record = os.path.join(folder, ".lock", "owner.json")
    return os.path.isfile(record) and {"holder", "renewed"} <= load(record).keys()


def name_in(folder: str, path: str) -> str:
    """The name that a file has in the memory folder that holds it. `folder` is a real path."""
    for above in reversed(lineage(path)):
        if same_file(above, folder):  # so a link in the folder that leads out keeps its own name
            return os.path.relpath(path, above).replace(os.sep, "/")
    return os.path.relpath(os.path.realpath(path), folder).replace(os.sep, "/")
