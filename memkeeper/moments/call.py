"""One tool call, as the hooks before and after it see it: what it names, and the state of what it may change."""

import os
from functools import cached_property

from memkeeper.claude.events import FILE_TOOLS, SHELLS, Event
from memkeeper.claude.folders import memory_is_on
from memkeeper.claude.session_folders import SessionFolders, name_in
from memkeeper.core.paths import is_inside, lineage
from memkeeper.core.shell import MAX_COMMAND, Command, simple_commands
from memkeeper.handoff import watch as handoffs
from memkeeper.history.watch import Listing, is_recorded, signatures
from memkeeper.lock.naming import absolute, named_paths, removed_paths
from memkeeper.lock.plain_read import is_plain_read
from memkeeper.moments.git_signature import worktrees


class Call:
    """Each answer is worked out when it is first asked for, and once."""

    def __init__(self, event: Event) -> None:
        self.event = event
        self.folders = SessionFolders(event)

    @cached_property
    def commands(self) -> list[Command]:
        return simple_commands(self.event.command[:MAX_COMMAND], is_powershell=self.event.tool == "PowerShell")

    @cached_property
    def paths(self) -> list[str]:
        """Those that it names and may write. A plain read has none."""
        if self.event.tool in FILE_TOOLS:
            return [self.event.file] if self.event.file else []
        if self.event.tool in SHELLS:
            return [] if is_plain_read(self.commands) else named_paths(self.commands, self.event.cwd)
        return [absolute(text, self.event.cwd) for text in _arguments_like_paths(self.event)]

    @cached_property
    def named_folders(self) -> list[str]:
        """The real paths of the memory folders, of any project, that it names or runs inside and may write."""
        holding = [folder for folder in map(self.folders.memory_holding, self.paths) if folder]
        if self.event.tool in FILE_TOOLS:
            return holding
        own = [self.folders.memory, *self.folders.of_subagents]
        holding += [os.path.realpath(folder) for folder in own if self._names_indirectly(folder)]
        return [folder for folder in dict.fromkeys(holding) if os.path.isdir(folder)]

    def _names_indirectly(self, folder: str) -> bool:
        """With a wildcard, in the midst of other text, or by removing a folder above it."""
        if not self.paths:
            return False
        if any(folder + ending in self.event.command for ending in ("/", "\\", "}")):
            return True
        if any(_could_be(above, folder) for path in self.paths if "*" in path for above in lineage(path)):
            return True
        removed = removed_paths(self.commands, self.event.cwd)
        return any(_could_be(path, above) for path in removed for above in lineage(folder))

    def saves_in(self, folder: str) -> list[str]:
        """The names of the files there that a file tool or a redirect writes. `folder` is a real path."""
        targets = [absolute(target, self.event.cwd) for command in self.commands for target in command.writes]
        paths = filter(None, [self.event.file, *targets])
        return [name_in(folder, path) for path in paths if self.folders.memory_holding(path) == folder]

    @cached_property
    def memory_listing(self) -> Listing:
        """Of the session's own memory folder."""
        return Listing(signatures(self.folders.memory))

    @cached_property
    def watched_folders(self) -> list[str]:
        """The session's own memory, its subagents', and any other that the call names."""
        by_real_path: dict[str, str] = {}
        for folder in [self.folders.memory, *self.folders.of_subagents, *self.named_folders]:
            by_real_path.setdefault(os.path.realpath(folder), folder)
        return list(by_real_path.values())

    @cached_property
    def unrecorded_folders(self) -> list[str]:
        """Those that differ from what the history last saw."""
        own, *others = self.watched_folders
        found = {own: self.memory_listing} | {folder: Listing(signatures(folder)) for folder in others}
        changed = [folder for folder, listing in found.items() if not is_recorded(folder, listing)]
        return changed if changed and memory_is_on(self.event.launch) else []

    @cached_property
    def uncopied_checkouts(self) -> list[str]:
        """Those with a handoff that differs from its copy. A call can remove another worktree, with its handoff."""
        own = self.folders.checkout
        others = [root for root in worktrees(own) if root != own and handoffs.handoff_files(root)]
        return [root for root in [own, *others] if not handoffs.is_copied(root)]

    @property
    def names_handoff(self) -> bool:
        named = [path for path in self.paths if os.path.basename(path) == handoffs.NAME]
        return any(is_inside(os.path.realpath(path), self.folders.checkout) for path in named)


def _arguments_like_paths(event: Event) -> list[str]:
    """Of a tool that we do not know, such as an MCP server's."""
    arguments = event.field("tool_input")
    texts = [value for value in arguments.values() if isinstance(value, str)] if isinstance(arguments, dict) else []
    return [text for text in texts if 0 < len(text) < 4096 and "\n" not in text]


def _could_be(pattern: str, path: str) -> bool:
    """Whether the shell could expand the one to the other."""
    wanted, names = os.path.normcase(pattern).split(os.sep), os.path.normcase(path).split(os.sep)
    return len(wanted) == len(names) and all(map(_name_fits, wanted, names))


def _name_fits(pattern: str, name: str) -> bool:
    """Only the ends are compared, as `fnmatch` would compile a regex before every command with a `*` in it."""
    if "*" not in pattern:
        return pattern == name
    start, *middle, end = pattern.split("*")
    is_hidden = name.startswith(".") and not start
    return name.startswith(start) and name.endswith(end) and all(part in name for part in middle) and not is_hidden
