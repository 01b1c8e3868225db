"""What the project's manifests declare now, and what they have stopped declaring."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from memkeeper.core import cache
from memkeeper.project import manifests
from memkeeper.project.files import Files
from memkeeper.project.git import MISSING_OBJECTS, Gap
from memkeeper.project.log import ON_DISK, Log, Touch
from memkeeper.project.manifests import Declarations
from memkeeper.project.objects import Objects

_MAX_VERSIONS = 2000  # of manifests, newest first


class Withdrawal(NamedTuple):
    """A change that dropped a declaration, or gave it another version."""

    touch: Touch
    version: str  # what it was until then


class Declared:
    def __init__(self, files: Files, log: Log, objects: Objects) -> None:
        self._files = files
        self._log = log
        self._objects = objects
        self._lacks_blobs = False

    @cached_property
    def _present(self) -> dict[str, Declarations | None]:
        return {path: self._on_disk(path) for path in self._files.all if manifests.is_manifest(path)}

    def _on_disk(self, path: str) -> Declarations | None:
        data = b"" if manifests.is_lock_file(path) else self._files.read(path)
        return manifests.declarations(path, data)

    @cached_property
    def now(self) -> dict[tuple[str, str], list[str]]:
        """Each sort and name, with the version that each manifest gives it."""
        found = defaultdict(list)
        for declarations in self._present.values():
            for key, version in (declarations or {}).items():
                found[key].append(version)
        return dict(found)

    def names(self, sort: str) -> list[str]:
        return [name for own_sort, name in self.now if own_sort == sort]

    def by(self, path: str) -> Declarations:
        return self._present.get(path) or {}

    def is_unreadable(self, path: str) -> bool:
        """Whether that manifest is there and cannot be parsed."""
        return path in self._present and self._present[path] is None

    @cached_property
    def withdrawn(self) -> dict[tuple[str, str], list[Withdrawal]]:
        """By sort and name, newest first."""
        paths = filter(manifests.is_manifest, self._log.paths)
        touches = [touch for path in paths for touch in self._log.touches(path) if touch.before]
        touches = sorted(touches, key=lambda touch: -touch.order)[:_MAX_VERSIONS]
        parsed = self._parse_versions(touches)
        found = defaultdict(list)
        for touch in touches:
            before = parsed.get(touch.before)
            after = self._present.get(touch.path) if touch.after == ON_DISK else parsed.get(touch.after)
            if before is None or after is None:
                continue
            for key, version in before.items():
                if after.get(key) != version:
                    found[key].append(Withdrawal(touch, version))
        return dict(found)

    @property
    def dropped_names(self) -> frozenset[str]:
        """The packages that the project once depended on, or was itself, and no longer does or is."""
        gone = (key for key in self.withdrawn if key not in self.now)
        return frozenset(name for sort, name in gone if sort in ("dependency", "module") and len(name) > 2)

    def _parse_versions(self, touches: list[Touch]) -> dict[str, Declarations | None]:
        paths = {blob: touch.path for touch in touches for blob in (touch.before, touch.after)}
        cached: dict[str, Declarations | None] = cache.load(self._files.root, "manifests")
        parsed = {blob: cached[blob] for blob in paths if blob in cached}
        parsed[""] = {}  # a file that is not there declares nothing
        for blob, path in paths.items():
            if blob and manifests.is_lock_file(path):
                parsed[blob] = manifests.declarations(path, b"")
        unknown = [blob for blob in paths if blob not in parsed and blob != ON_DISK]
        try:
            for blob, data in zip(unknown, self._objects.read_many(unknown), strict=True):
                if data is None:
                    self._lacks_blobs = True
                else:
                    parsed[blob] = manifests.declarations(paths[blob], data)
        finally:
            if unknown:
                cache.save(self._files.root, "manifests", parsed)
        return parsed

    @property
    def gaps(self) -> list[Gap]:
        """What stands in the way of concluding that something never was declared."""
        if self._lacks_blobs:
            return [*self._log.gaps, MISSING_OBJECTS]
        return self._log.gaps
