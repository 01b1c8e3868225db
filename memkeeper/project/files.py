"""The project as it is on disk now."""

import mmap
import os
import stat
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from memkeeper.project import source
from memkeeper.project.dialogue import Dialogue, HungUp
from memkeeper.project.gaps import Gap, NoAnswer, absent_submodule, too_large, unreadable
from memkeeper.project.git import LIST_FILES, Git, encoded, names
from memkeeper.project.objects import MAX_BYTES, Objects
from memkeeper.project.stamp import signature_on_disk

_WALK_LIMIT = 20_000
_NOT_WALKED = {"node_modules", ".venv", "venv", "__pycache__", ".git"}
_SUBMODULE = "160000"
_LINK = "120000"
_MAX_BINARY_BYTES = 2 * 2**20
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
    def _listing(self) -> _Listing:
        listing = _Listing()
        if not self.git.is_repo:
            listing.untracked = _walk(self.root)
            return listing
        for entry in names(self.git.run_once(*LIST_FILES)):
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
            if tag in "RC" and _closed_off(os.path.join(self.root, path)):
                continue  # git lists what it may not look at as removed
            if tag in "RCM":  # removed, changed, or in a conflict
                listing.edited.add(path)
            if tag == "R":
                listing.deleted.add(path)
        return listing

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
        return bool(self._absent_submodule(path))

    def _absent_submodule(self, path: str) -> str:
        for submodule in self.submodules:
            if path.startswith(submodule + "/") and not os.path.exists(os.path.join(self.root, submodule, ".git")):
                return submodule
        return ""

    def require_in_sight(self, path: str) -> None:
        """For a path that is not listed. Raises NoAnswer if it may be there all the same."""
        if submodule := self._absent_submodule(path):
            raise NoAnswer(absent_submodule(submodule))
        if error := _closed_off(os.path.join(self.root, path)):
            raise NoAnswer(unreadable(path, error))

    def require_submodules(self) -> None:
        """Raises NoAnswer unless all are checked out."""
        for submodule in self.submodules:
            self.require_in_sight(f"{submodule}/")

    def is_behind_flat_link(self, path: str) -> bool:
        """Where git cannot make symbolic links, as on Windows, it checks each out as a small file."""
        holders = [link for link in self._listing.links if path.startswith(link + "/")]
        return any(os.path.isfile(os.path.join(self.root, holder)) for holder in holders)

    def is_behind_link(self, path: str) -> bool:
        """Whether a link, real or flat, has taken the place of its folder and may still lead to it."""
        is_linked = any(path.startswith(link + "/") for link in self._listing.links)
        return is_linked and (self.is_behind_flat_link(path) or os.path.exists(os.path.join(self.root, path)))

    def signature(self, path: str) -> str:
        """Stands for the file's content: its blob, or else its size and times."""
        if path in self.tracked and path not in self.edited:
            return self.tracked[path]
        return signature_on_disk(os.path.join(self.root, path))

    def read(self, path: str) -> bytes:
        """Empty for what is gone, is no plain file or is a large binary. Raises NoAnswer for what cannot be read."""
        try:
            return _read_plain_file(os.path.join(self.root, path), path)
        except OSError as error:
            if path in self.tracked and path not in self.edited:  # as outside a sparse checkout
                return self._objects.read(self.tracked[path], path)
            if isinstance(error, PermissionError):
                raise NoAnswer(unreadable(path, error)) from None
            return b""

    def read_if_possible(self, path: str) -> bytes:
        """For a search among many files, which one unreadable file must not end."""
        try:
            return self.read(path)
        except NoAnswer as error:
            if not error.gap.lasts:
                raise
            return b""

    def may_hold(self, path: str, name: str) -> bool:
        """For a file that cannot be read whole: whether these letters may be anywhere in it."""
        try:
            with open(os.path.join(self.root, path), "rb") as file:
                return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ).find(name.encode()) >= 0
        except OSError:
            return True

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
            self._ignores.ask(encoded(f"./{path}\0"))  # "./" keeps a leading colon from being pathspec magic
            _, _, rule, _ = (self._ignores.read_field() for _ in range(4))
        except HungUp:  # git takes that for no path at all
            self._ignores = None
            return False
        return bool(rule) and not rule.startswith(b"!")


def _read_plain_file(whole: str, path: str) -> bytes:
    status = os.stat(whole)
    if not stat.S_ISREG(status.st_mode):
        return b""
    with open(whole, "rb") as file:
        start = file.read(source.TELLING_BYTES)
        if status.st_size > _MAX_BINARY_BYTES and source.is_binary(start):
            return b""
        if status.st_size > MAX_BYTES:
            raise NoAnswer(too_large(path, MAX_BYTES))
        return start + file.read()


def _closed_off(whole: str) -> PermissionError | None:
    """The error, if a folder above the path may not be entered."""
    try:
        os.lstat(whole)
    except PermissionError as error:
        return error
    except (OSError, ValueError):
        pass
    return None


def _walk(root: str) -> list[str]:
    found: list[str] = []
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if name not in _NOT_WALKED]
        prefix = os.path.join(folder, "").removeprefix(os.path.join(root, "")).replace(os.sep, "/")
        found += [prefix + name for name in files + subfolders]
        if len(found) > _WALK_LIMIT:
            raise NoAnswer(_TOO_MANY)
    return found
