"""The paths that a tool call writes, and the memory folders that they touch."""

import os
from functools import cached_property

from memkeeper.claude.folders import is_standard_memory_dir, memory_dir, projects_dir
from memkeeper.core.paths import is_inside, lineage, same_file

# Stands in a path for text that is known only once the command runs.
UNKNOWN = "\ufffd"

# How far a write reaches.
CONTENT = "content"  # what the path leads to, through a link
ENTRY = "entry"  # the name itself, as when a link is removed
FILE = "file"  # the same, unless it is a folder
TREE = "tree"  # the name and everything below it

Write = tuple[str, str]  # a path and a reach


def absolute(path: str, cwd: str) -> str:
    """UNKNOWN when there is no telling where the path starts."""
    if not path or path.startswith(UNKNOWN):
        return UNKNOWN
    if os.name == "nt":
        path = _from_git_bash(path)
    joined = os.path.join(cwd, path)
    if joined.startswith(UNKNOWN):
        return UNKNOWN
    return os.path.normpath(joined)


def _from_git_bash(path: str) -> str:
    """Git Bash writes C:\\Users as /c/Users."""
    if not path.startswith("/"):
        return path
    drive, _, rest = path.removeprefix("/cygdrive")[1:].partition("/")
    if len(drive) == 1 and drive.isalpha():
        return f"{drive.upper()}:/{rest}"
    return path


def something_in(folder: str) -> str:
    return f"{folder or '.'}/{UNKNOWN}"


class MemoryFolders:
    """Recognises memory folders for a session that was started in `launch`. All answers are real paths."""

    def __init__(self, launch: str) -> None:
        self._launch = launch
        self._judged: dict[str, bool] = {}

    @cached_property
    def _own(self) -> str:
        return os.path.realpath(memory_dir(self._launch))

    @cached_property
    def _projects(self) -> str:
        return os.path.realpath(projects_dir())

    def own_has_a_lock(self) -> bool:
        return os.path.exists(os.path.join(self._own, ".lock"))

    def touched_by(self, writes: list[Write]) -> dict[str, set[str]]:
        """The paths that are written, by memory folder."""
        touched: dict[str, set[str]] = {}
        for pattern, reach in dict.fromkeys(writes):
            for path in self.matches(pattern):
                if reach == FILE and os.path.isdir(path) and not os.path.islink(path):
                    continue
                folder = self._holding(path, reach)
                if folder:
                    touched.setdefault(folder, set()).add(_real_path(path, reach))
                elif reach == TREE:
                    for inner in self.below(_real_path(path, reach)):
                        touched.setdefault(inner, set()).add(inner)
        return touched

    def _holding(self, path: str, reach: str) -> str | None:
        is_only_a_link = reach != CONTENT and os.path.islink(path) and not is_standard_memory_dir(path)
        if is_only_a_link:
            return self.around(os.path.dirname(path))
        return self.around(path)

    def around(self, path: str) -> str | None:
        """The one that a path lies in."""
        # A link may lead into a memory folder, or sit in one and lead out.
        for spelling in dict.fromkeys([os.path.realpath(path), path]):
            for folder in lineage(spelling):
                if self._is_memory(folder):
                    return os.path.realpath(folder)
        return None

    def _is_memory(self, folder: str) -> bool:
        if folder not in self._judged:
            is_known = is_standard_memory_dir(folder) or same_file(folder, self._own)
            self._judged[folder] = UNKNOWN not in folder and (is_known or _is_locked_by_us(folder))
        return self._judged[folder]

    def below(self, real: str) -> list[str]:
        """Those that exist somewhere under a folder."""
        projects = self._projects
        found = [self._own] if is_inside(self._own, real) else []
        if os.path.dirname(real) == projects:
            found.append(os.path.join(real, "memory"))
        elif is_inside(projects, real) and os.path.isdir(projects):
            found += [os.path.join(projects, name, "memory") for name in os.listdir(projects)]
        existing = [os.path.realpath(folder) for folder in found if os.path.isdir(folder)]
        return [folder for folder in dict.fromkeys(existing) if is_inside(folder, real)]

    def matches(self, pattern: str) -> list[str]:
        """A wildcard above a memory folder hides it. Elsewhere, expanding one would only cost time."""
        if "*" not in pattern:
            return [pattern]
        start = os.path.dirname(pattern.partition("*")[0])
        real = os.path.realpath(start)
        if self.around(start) or not (is_inside(start, projects_dir()) or self.below(real)):
            return [pattern]
        import glob

        return [os.path.join(start, name) for name in glob.glob(os.path.relpath(pattern, start), root_dir=start)]


def _real_path(path: str, reach: str) -> str:
    if reach == CONTENT:
        return os.path.realpath(path)
    parent, name = os.path.split(path)
    return os.path.join(os.path.realpath(parent), name)


def _is_locked_by_us(folder: str) -> bool:
    """Other programs have `.lock` folders too. Only a record of ours marks a memory folder."""
    if not os.path.isfile(os.path.join(folder, ".lock", "owner.json")):
        return False
    from memkeeper.lock.record import Holder, read_lock

    lock = read_lock(folder)
    return bool(lock and lock.holder != Holder())
