"""The project as it is on disk now."""

import os
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from memkeeper.project.dialogue import Dialogue, HungUp
from memkeeper.project.git import Gap, Git, NoAnswer, names
from memkeeper.project.objects import Objects
from memkeeper.project.small_files import read_small_file

_WALK_LIMIT = 20_000
_NOT_WALKED = {"node_modules", ".venv", "venv", "__pycache__", ".git"}
_SUBMODULE = "160000"
_LINK = "120000"
_TOO_MANY = Gap(f"the project has no git and more than {_WALK_LIMIT:,} files", "Start Claude Code in a smaller folder.")


class PathSet:
    """Files and the folders that hold them, found by the end of their path."""

    def __init__(self, files: Iterable[str]) -> None:
        self.paths: set[str] = set()
        self._by_name: defaultdict[str, list[str]] = defaultdict(list)
        for path in files:
            while path and path not in self.paths:
                self.paths.add(path)
                parent, _, name = path.rpartition("/")
                self._by_name[name].append(path)
                path = parent

    def ending_with(self, tail: str) -> list[str]:
        same_name = self._by_name.get(tail.rpartition("/")[2], [])
        return [path for path in same_name if path == tail or path.endswith("/" + tail)]


class _Listing:
    def __init__(self) -> None:
        self.indexed: dict[str, str] = {}  # each tracked file's blob
        self.edited: set[str] = set()  # those that differ from it on disk, or are gone
        self.deleted: set[str] = set()
        self.untracked: list[str] = []
        self.submodules: list[str] = []
        self.links: list[str] = []


class Files:
    def __init__(self, git: Git, objects: Objects | None = None) -> None:
        self.git = git
        self.root = git.root
        self._objects = objects or Objects(git)
        self._ignores: Dialogue | None = None

    @cached_property
    def _output(self) -> bytes:
        kinds = ("--cached", "--deleted", "--modified", "--others")
        return self.git.run("ls-files", "-z", "-t", "--stage", *kinds, "--exclude-standard")

    @cached_property
    def _listing(self) -> _Listing:
        listing = _Listing()
        if not self.git.is_repo:
            listing.untracked = _walk(self.root)
            return listing
        for entry in names(os.fsdecode(self._output)):
            if entry[0] == "?":
                listing.untracked.append(entry[2:].rstrip("/"))
                continue
            about, _, path = entry.partition("\t")
            tag, mode, blob, _ = about.split(" ")
            if mode == _SUBMODULE:
                listing.submodules.append(path)
                continue
            listing.indexed[path] = blob
            if mode == _LINK:
                listing.links.append(path)
            if tag in "RCM":  # removed, changed, or in a conflict
                listing.edited.add(path)
            if tag == "R":
                listing.deleted.add(path)
        return listing

    def stamp(self) -> int:
        """Changes with any file that git does not ignore."""
        listing = self._listing
        signatures = [self.signature(path) for path in (*sorted(listing.edited), *listing.untracked)]
        return zlib.crc32(repr(signatures).encode(), zlib.crc32(self._output))

    @property
    def tracked(self) -> dict[str, str]:
        """Each tracked file, with the blob that the index has for it."""
        return self._listing.indexed

    @property
    def edited(self) -> set[str]:
        return self._listing.edited

    @property
    def untracked(self) -> list[str]:
        return self._listing.untracked

    @cached_property
    def submodules(self) -> list[str]:
        return list(dict.fromkeys(self._listing.submodules))

    @cached_property
    def all(self) -> list[str]:
        """A sparse checkout's absent files count, and so do the files of submodules that are checked out."""
        listing = self._listing
        own = [path for path in listing.indexed if path not in listing.deleted]
        return [*own, *listing.untracked, *self.submodules, *self._in_submodules()]

    def _in_submodules(self) -> list[str]:
        found = []
        for submodule in self.submodules:
            git = Git(os.path.join(self.root, submodule), self.git.seconds_left())
            if git.is_repo:
                found += [f"{submodule}/{path}" for path in Files(git).all]
        return found

    @cached_property
    def present(self) -> PathSet:
        return PathSet(self.all)

    def is_in_absent_submodule(self, path: str) -> bool:
        holders = [submodule for submodule in self.submodules if path.startswith(submodule + "/")]
        return any(not os.path.exists(os.path.join(self.root, holder, ".git")) for holder in holders)

    def is_behind_flat_link(self, path: str) -> bool:
        """Where git cannot make symbolic links, as on Windows, it checks each out as a small file."""
        holders = [link for link in self._listing.links if path.startswith(link + "/")]
        return any(os.path.isfile(os.path.join(self.root, holder)) for holder in holders)

    def signature(self, path: str) -> str:
        """Stands for the file's content: its blob, or else its size and times."""
        if path in self.tracked and path not in self.edited:
            return self.tracked[path]
        try:
            status = os.stat(os.path.join(self.root, path))
        except OSError:
            return ""
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"

    def read(self, path: str) -> bytes:
        """Empty for what is no plain file of a readable size."""
        whole = os.path.join(self.root, path)
        if not os.path.lexists(whole) and path in self.tracked and path not in self.edited:  # a sparse checkout
            return self._objects.read(self.tracked[path])
        return read_small_file(whole)

    def is_ignored(self, path: str) -> bool:
        whole = os.path.join(self.root, path)
        is_behind_link = os.path.realpath(whole) != os.path.normpath(whole)  # check-ignore would give up
        if not self.git.is_repo or is_behind_link:
            return False
        return self._matches_ignore_rule(path) or self._matches_ignore_rule(path + "/")

    def _matches_ignore_rule(self, path: str) -> bool:
        if not self._ignores:
            self._ignores = Dialogue(self.git, "check-ignore", "-z", "--stdin", "--no-index", "-v", "--non-matching")
        try:
            self._ignores.ask(os.fsencode(f"./{path}\0"))  # "./" keeps a leading colon from being pathspec magic
            _, _, rule, _ = (self._ignores.read_field() for _ in range(4))
        except HungUp:  # git takes that for no path at all
            self._ignores = None
            return False
        return bool(rule) and not rule.startswith(b"!")


def _walk(root: str) -> list[str]:
    found: list[str] = []
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if name not in _NOT_WALKED]
        prefix = os.path.join(folder, "").removeprefix(os.path.join(root, "")).replace(os.sep, "/")
        found += [prefix + name for name in files + subfolders]
        if len(found) > _WALK_LIMIT:
            raise NoAnswer(_TOO_MANY)
    return found
