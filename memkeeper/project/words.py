"""Which files hold a name now, and which commits took it out of one.

The names are looked up as plain text, so none of them ever becomes a pattern.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby

from memkeeper.core import cache
from memkeeper.project import git, source
from memkeeper.project.files import Files
from memkeeper.project.gaps import MISSING_OBJECTS, Gap, NoAnswer, past_limit
from memkeeper.project.log import ON_DISK, Log, Touch
from memkeeper.project.objects import Objects

MAX_VERSIONS = 20_000  # old versions of files that are searched, newest first
_MAX_REMEMBERED = 20_000  # names
_FEW_HOLDERS = 3
_MANY_HOLDERS = 8
_FEW = 12  # up to this many names, looking for each is quicker than splitting a text into words


class _Search:
    """Which of some names each of many texts holds. What it has learnt is cached, even when time runs out."""

    def __init__(self, root: str, cache_name: str, names: set[str]) -> None:
        self._root = root
        self._cache_name = cache_name
        cached = cache.load(root, cache_name)
        self.names: set[str] = cached.get("names", set())
        self._known: dict[str, list[str]] = cached.get("hits", {})
        if not names <= self.names:
            self._known = {}
            if len(self.names) < _MAX_REMEMBERED:
                self.names = self.names | names
            else:
                self.names = set(names)
        self._wanted = {name.encode() for name in self.names}
        self._has_learnt = False

    def knows(self, key: str) -> bool:
        return key in self._known

    def hits(self, key: str) -> list[str]:
        return self._known.get(key, [])

    def may_hold(self, data: bytes) -> bool:
        if len(self._wanted) > _FEW:
            return True
        return any(name in data for name in self._wanted)

    def learn(self, key: str, data: bytes) -> None:
        found: set[bytes] = set()
        if self.may_hold(data):
            found = self._wanted.intersection(source.words(data))
        self._known[key] = [name.decode() for name in found]
        self._has_learnt = True

    def save(self, keys: Iterable[str]) -> None:
        if self._has_learnt:
            hits = {key: self._known[key] for key in keys if key in self._known}
            cache.save(self._root, self._cache_name, {"names": self.names, "hits": hits})


class Words:
    def __init__(self, files: Files, log: Log, objects: Objects) -> None:
        self._files = files
        self._log = log
        self._objects = objects
        self._expected: set[str] = set()
        self._searched: set[str] = set()
        self._holders: dict[str, list[str]] = {}
        self._unread: dict[str, Gap] = {}  # tracked files that could not be searched
        self._searched_in_past: set[str] = set()
        self._losses: dict[str, list[Touch]] = {}
        self._lacks_blobs = False
        self._texts: dict[str, bytes] = {}
        self._homes: dict[str, tuple[str, ...]] = {}
        self._users: dict[str, str] = {}

    def expect(self, names: Iterable[str]) -> None:
        """Say what will be asked, so that one pass over the project answers it all."""
        self._expected.update(names)

    def text(self, path: str) -> bytes:
        if path not in self._texts:
            self._texts[path] = self._files.read(path)
        return self._texts[path]

    def holders(self, name: str) -> list[str]:
        """The code files with this word anywhere in them. Tests and migrations come last."""
        if name not in self._searched:
            self._search_present(self._expected | {name})
        return self._holders.get(name, [])

    def first_user(self, name: str) -> str:
        """A file that has the name outside its comments, if any has."""
        if name not in self._users:
            users = (path for path in self.holders(name) if source.is_used(self.text(path), name))
            self._users[name] = next(users, "")
        return self._users[name]

    def homes(self, name: str) -> tuple[str, ...]:
        """The files that a statement about it rests on: those that define it, or else the few that hold it."""
        if name not in self._homes:
            self._homes[name] = self._find_homes(name)
        return self._homes[name]

    def _find_homes(self, name: str) -> tuple[str, ...]:
        homes = [path for path in self.holders(name) if not source.is_auxiliary(path)]
        if 1 < len(homes) <= _MANY_HOLDERS:
            definers = [path for path in homes if source.is_declared(self.text(path), name)]
            if definers:
                homes = definers
        if len(homes) > _FEW_HOLDERS:
            return ()
        return tuple(homes)

    def is_in_use(self, name: str) -> bool:
        user = self.first_user(name)
        return bool(user) and not source.is_auxiliary(user)

    def is_a_string(self, path: str) -> bool:
        """Whether the code has this path in quotation marks, as it does for what it makes or reads as it runs."""
        options = ("--no-color", "--no-recurse-submodules", "-I", "-l", "-z", "--fixed-strings")
        found = self._files.git.run("grep", *options, "-e", path, success=(0, 1))
        literal = re.compile(rb"[\"'](?:\./)?" + re.escape(git.encoded(path)) + rb"/?[\"']")
        code_files = (name for name in git.names(found) if source.is_code(name) and not source.is_auxiliary(name))
        return any(literal.search(self.text(name)) for name in code_files)

    def _search_present(self, names: set[str]) -> None:
        code_files = filter(source.is_code, self._files.all)
        paths = sorted(code_files, key=source.is_auxiliary)
        signatures = {path: self._files.signature(path) for path in paths}
        search = _Search(self._files.root, "words", names)
        holders = defaultdict(list)
        try:
            for path, signature in signatures.items():
                if not search.knows(signature):
                    self._files.git.seconds_left()
                    self._search_file(path, signature, search)
                for name in search.hits(signature):
                    holders[name].append(path)
        finally:
            search.save(signatures.values())
        self._holders = holders
        self._searched = search.names

    def _search_file(self, path: str, signature: str, search: _Search) -> None:
        try:
            search.learn(signature, self._files.read(path))
        except NoAnswer as error:
            if not error.gap.lasts:
                raise
            if path in self._files.tracked:
                self._unread[path] = error.gap

    def require_absent(self, name: str) -> None:
        """For a name that is not in use. Raises NoAnswer if a file that could not be searched may have it."""
        for path, gap in self._unread.items():
            self._files.git.seconds_left()
            if self._files.may_hold(path, name):
                raise NoAnswer(gap)

    def losses(self, name: str) -> list[Touch]:
        """The changes that took a line with this word out of a file, newest first."""
        if name not in self._searched_in_past:
            unused = {other for other in self._expected if not self.is_in_use(other)}
            self._search_past(unused | {name})
        return self._losses.get(name, [])

    @property
    def gaps(self) -> list[Gap]:
        """What stands in the way of concluding that a name never was here."""
        gaps = list(self._log.gaps)
        if self._lacks_blobs:
            gaps.append(MISSING_OBJECTS)
        if len(self._edits) > MAX_VERSIONS:
            gaps.append(past_limit("versions of files", MAX_VERSIONS, self._edits[MAX_VERSIONS].commit.time))
        return gaps

    @cached_property
    def _edits(self) -> list[Touch]:
        """Every change to a code file that can have lost a line, newest first."""
        paths = filter(source.is_code, self._log.paths)
        edits = [touch for path in paths for touch in self._log.touches(path) if touch.before]
        return sorted(edits, key=lambda touch: -touch.order)

    def _search_past(self, names: set[str]) -> None:
        search = _Search(self._files.root, "lost-words", names)
        keys = {touch: self._key(touch) for touch in self._edits[:MAX_VERSIONS]}
        unknown = [touch for touch, key in keys.items() if not search.knows(key)]
        try:
            for touch, before, after in self._versions(unknown):
                lost: set[bytes] = set()
                if search.may_hold(before):
                    lost = _lost_lines(before, after)
                search.learn(keys[touch], b"\n".join(lost))
        finally:
            search.save(keys.values())
        losses = defaultdict(list)
        for touch, key in keys.items():
            for name in search.hits(key):
                losses[name].append(touch)
        self._losses = losses
        self._searched_in_past = search.names

    def _key(self, touch: Touch) -> str:
        if touch.after == ON_DISK:
            return touch.before + self._files.signature(touch.path)
        return touch.before[:16] + touch.after[:16]

    def _versions(self, touches: list[Touch]) -> Iterator[tuple[Touch, bytes, bytes]]:
        """Each change with the file's text before and after. A file's versions are read together, and each once."""
        by_path = sorted(touches, key=lambda touch: touch.path)
        groups = [list(group) for _, group in groupby(by_path, lambda touch: touch.path)]
        wanted = [blob for group in groups for blob in _blobs_of(group)]
        stream = self._objects.read_many(wanted)
        for group in groups:
            texts: dict[str, bytes | None] = {}
            for touch in group:
                texts = _read_sides(touch, texts, stream)
                before = texts[touch.before]
                after: bytes | None
                if touch.after == ON_DISK:
                    after = self._files.read_if_possible(touch.path)
                else:
                    after = texts.get(touch.after, b"")
                if before is None or after is None:
                    self._lacks_blobs = True
                else:
                    yield touch, before, after


def _lost_lines(before: bytes, after: bytes) -> set[bytes]:
    old_lines = set(before.split(b"\n"))
    return old_lines.difference(after.split(b"\n"))


def _read_sides(
    touch: Touch, at_hand: dict[str, bytes | None], stream: Iterator[bytes | None]
) -> dict[str, bytes | None]:
    """The stream has them in this order. The last one read is the next change's newer side."""
    texts = {}
    for blob in _stored_sides(touch):
        if blob in at_hand:
            texts[blob] = at_hand[blob]
        else:
            texts[blob] = next(stream)
    return texts


def _stored_sides(touch: Touch) -> list[str]:
    sides = dict.fromkeys((touch.after, touch.before))
    return [blob for blob in sides if blob not in ("", ON_DISK)]


def _blobs_of(touches: list[Touch]) -> list[str]:
    """The blobs to read for one file's changes, leaving out each that the change before has just read."""
    blobs: list[str] = []
    at_hand: list[str] = []
    for touch in touches:
        sides = _stored_sides(touch)
        blobs += [blob for blob in sides if blob not in at_hand]
        at_hand = sides
    return blobs
