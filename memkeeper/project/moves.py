"""Where a deleted file or folder went, and whether that is beyond doubt."""

import posixpath
from collections import Counter
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from memkeeper.core import cache
from memkeeper.project import source
from memkeeper.project.changes import renames
from memkeeper.project.commit import Commit
from memkeeper.project.files import Files
from memkeeper.project.gaps import MISSING_OBJECTS, NoAnswer
from memkeeper.project.log import Log, Touch

_KEPT = 0.8  # of a file's own lines, for its successor to be the same file
_SPLIT_OFF = 0.05  # of them in a second file, for that to be a successor too
_FEWEST_WORDS = 4  # with fewer, unrelated files are alike by chance
_REMEMBERED = 2000  # comparisons, and versions of files
_MAX_RIVALS = 60
_MAX_NEIGHBOURS = 20


class Move(NamedTuple):
    deletion: Touch  # the change that ended the old path
    successor: str = ""  # empty when nothing is left of it
    hops: tuple[tuple[Touch, str], ...] = ()  # each rename on the way; for a folder, those of its files
    is_ambiguous: bool = False
    is_folder: bool = False
    is_merged: bool = False  # a folder whose files joined others, so that the new name stands for more than the old


class Moves:
    def __init__(self, files: Files, log: Log, read: Callable[[str, str], bytes]) -> None:
        """`read` gives a path's content by its blob."""
        self._files = files
        self._log = log
        self._read = read
        self._uncached: dict[str, dict[str, str]] = {}
        self._lacking: set[str] = set()
        self._moves: dict[str, Move] = {}
        # A folder's files are asked about again for each path that lies in it.
        self._is_same_file = lru_cache(_REMEMBERED)(self._compare_files)
        self._lines = lru_cache(_REMEMBERED)(self._read_lines)

    def of(self, path: str) -> Move:
        """The path is one of the log's deleted files or folders."""
        if path not in self._moves:
            deletions = self._log.deletions(path)
            self._moves[path] = self._of_file(deletions) if deletions else self._of_folder(path)
        move = self._moves[path]
        if not move.successor and move.deletion.commit.id in self._lacking:
            self._files.git.gaps.append(MISSING_OBJECTS)
        return move

    def _of_file(self, deletions: list[Touch]) -> Move:
        # A path that was deleted twice stood for two files.
        return self._follow(deletions[-1])._replace(is_ambiguous=len({touch.before for touch in deletions}) > 1)

    def _follow(self, deletion: Touch) -> Move:
        """A later file of the same name is not the same file."""
        hops: list[tuple[Touch, str]] = []
        current = deletion
        while path := self._renames(current.commit).get(current.path):
            hops.append((current, path))
            later = [touch for touch in self._log.deletions(path) if touch.order > current.order]
            if later:
                current = later[0]
            elif path in self._files.present.paths:
                return Move(deletion, path, tuple(hops))
            else:
                break
        return Move(deletion)

    def _of_folder(self, folder: str) -> Move:
        """It has moved when most of the files that it last had went to one place."""
        inside = [path for path in self._log.deleted_files if path.startswith(folder + "/")]
        deletions = sorted((self._log.deletions(path)[-1] for path in inside), key=lambda touch: touch.order)
        last = deletions[-1]
        final = [self._follow(touch) for touch in deletions if touch.order == last.order]
        homes = Counter(_new_home(folder, move) for move in final if move.successor)
        home, arrived = max(homes.items(), key=lambda vote: vote[1], default=("", 0))
        if not home or arrived * 2 <= len(final):
            return Move(last, is_folder=True)
        hops = [hop for move in final if _new_home(folder, move) == home for hop in move.hops]
        # A folder that was emptied over several commits may have gone several ways.
        is_scattered = len(homes) > 1 or arrived * 2 <= len(deletions)
        is_merged = folder.startswith(home + "/") or self._holds_others(home, hops, deletions)
        return Move(last, home, tuple(hops), is_ambiguous=is_scattered, is_folder=True, is_merged=is_merged)

    def _holds_others(self, home: str, hops: list[tuple[Touch, str]], deletions: list[Touch]) -> bool:
        """Whether a folder's new home had files already, or was given them from elsewhere at the same time."""
        arrived = min(touch.order for touch, path in hops if path.startswith(home + "/"))
        moved_then = set(self._renames(deletions[-1].commit).values())
        others = set()
        for path in self._files.tracked:
            if not path.startswith(home + "/"):
                continue
            if path in moved_then or any(touch.order < arrived for touch in self._log.touches(path)):
                others.add(path)
        for deletion in reversed(deletions):  # the last ones account for most, and renames are slow to find
            if not others:
                break
            others.discard(self._follow(deletion).successor)
        return bool(others)

    def touches_before(self, arrival: Touch) -> list[Touch]:
        """If it brought a file in by a rename, the changes under its last name, oldest first."""
        changes = self._log.touches_of(arrival.commit)
        if all(touch.after for touch in changes):
            return []
        for old, new in self._renames(arrival.commit).items():
            if new == arrival.path:
                return [touch for touch in self._log.touches(old) if touch.order <= arrival.order]
        return []

    @cached_property
    def _cached_renames(self) -> dict[str, dict[str, str]]:
        return cache.load(self._files.root, "renames")

    def _renames(self, commit: Commit) -> dict[str, str]:
        if commit.id in self._cached_renames:
            return self._cached_renames[commit.id]
        if commit.id not in self._uncached:
            self._uncached[commit.id] = self._detect_renames(commit)
        return self._uncached[commit.id]

    def _detect_renames(self, commit: Commit) -> dict[str, str]:
        git = self._files.git
        parent = self._log.parents(commit)[0]
        if not commit.id:
            return self._moved_by_hand(commit) | renames(git, parent, "", exact=False)
        if not any(touch.after and not touch.before for touch in self._log.touches_of(commit)):
            return {}
        try:
            self._cached_renames[commit.id] = renames(git, parent, commit.id, exact=False)
        except NoAnswer as error:
            if error.gap != MISSING_OBJECTS:
                raise
            self._lacking.add(commit.id)
            return renames(git, parent, commit.id, exact=True)
        cache.save(git.root, "renames", self._cached_renames)
        return self._cached_renames[commit.id]

    def _moved_by_hand(self, uncommitted: Commit) -> dict[str, str]:
        """After a plain `mv`, git sees a deletion and an untracked file."""
        untracked = self._files.untracked[: _MAX_RIVALS * 10]
        deletions = [touch for touch in self._log.touches_of(uncommitted) if not touch.after]
        if not untracked or len(deletions) > _MAX_RIVALS * 10:
            return {}
        by_content = {hash(data): path for path in untracked if (data := self._files.read_if_possible(path))}
        contents = {touch.path: hash(self._read(touch.path, touch.before)) for touch in deletions}
        return {path: by_content[content] for path, content in contents.items() if content in by_content}

    def is_certain(self, move: Move) -> bool:
        """Whether the content itself went there, and nowhere else."""
        if move.is_ambiguous or not move.hops:
            return False
        if not move.is_folder:
            return all(self._is_same_file(*hop) for hop in move.hops)
        if move.is_merged:
            return False
        # Empty and stock files go along with a folder, and prove nothing of it.
        telling = [hop for hop in move.hops[:_MAX_RIVALS] if _says_enough(self._lines(hop[0].path, hop[0].before))]
        alike = [hop for hop in telling if self._is_same_file(*hop)]
        return len(alike) * 2 > len(telling)

    def _read_lines(self, path: str, blob: str) -> set[bytes]:
        return source.substance(self._read(path, blob))

    def _compare_files(self, deletion: Touch, path: str) -> bool:
        changes = {touch.path: touch for touch in self._log.touches_of(deletion.commit)}
        arrival = changes.get(path)
        if not arrival or self._is_stock(deletion, path, list(changes.values())):
            return False
        own = self._lines(deletion.path, deletion.before)
        if arrival.after != deletion.before:
            own = own - self._shared_with_neighbours(deletion, path)
        kept = own & self._lines(path, arrival.after)
        if not _says_enough(kept) or len(kept) < _KEPT * len(own):
            return False
        return not self._has_rival(deletion, arrival, own, kept)

    def _is_stock(self, deletion: Touch, path: str, changes: list[Touch]) -> bool:
        """Whether other files have the very same content, which leaves git to pair them by chance."""
        twins = [touch.path for touch in changes if deletion.before in (touch.before, touch.after)]
        twins += [other for other, blob in self._files.tracked.items() if blob == deletion.before]
        others = set(twins) - {deletion.path, path}
        return bool(others - self._later_names(deletion, path))

    def _later_names(self, deletion: Touch, path: str) -> set[str]:
        return {name for _, name in self._follow(deletion).hops} | {path}

    def _shared_with_neighbours(self, deletion: Touch, path: str) -> set[bytes]:
        """Lines that other files beside the old or the new one had too, at the time, come from a template."""
        folders = {posixpath.dirname(deletion.path), posixpath.dirname(path)}
        beside = [other for other in self._log.paths if posixpath.dirname(other) in folders and other != deletion.path]
        blobs = {other: self._blob_before(other, deletion) for other in beside}
        neighbours = [other for other, blob in blobs.items() if blob]
        shared: set[bytes] = set()
        for neighbour in neighbours[:_MAX_NEIGHBOURS]:
            shared |= self._lines(neighbour, blobs[neighbour])
        return shared

    def _blob_before(self, path: str, change: Touch) -> str:
        earlier = [touch for touch in self._log.touches(path) if touch.order < change.order]
        return earlier[-1].after if earlier else ""

    def _has_rival(self, deletion: Touch, arrival: Touch, own: set[bytes], kept: set[bytes]) -> bool:
        """Whether the file was split or copied: another file gained some of its lines in the same commit."""
        renamed = set(self._renames(deletion.commit).values())
        lost = own - kept
        others = [touch for touch in self._log.touches_of(deletion.commit) if touch.after and touch != arrival]
        rivals = [touch for touch in others if touch.path not in renamed and (lost or not touch.before)]
        extension = posixpath.splitext(arrival.path)[1]
        for rival in [touch for touch in rivals if touch.path.endswith(extension)][:_MAX_RIVALS]:
            gained = self._lines(rival.path, rival.after) - self._lines(rival.path, rival.before)
            is_split = len(gained & lost) >= max(2, _SPLIT_OFF * len(own))
            is_copy = len(gained & own) >= _KEPT * len(own)
            if is_split or is_copy:
                return True
        return False


def _new_home(folder: str, move: Move) -> str:
    """A file may have been renamed as well, so count back by depth."""
    depth = move.deletion.path.removeprefix(folder).count("/")
    return "/".join(move.successor.split("/")[:-depth])


def _says_enough(lines: set[bytes]) -> bool:
    return len({word for line in lines for word in source.words(line) or line.split()}) >= _FEWEST_WORDS
