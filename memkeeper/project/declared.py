"""What the project's manifests declare now, and what they have stopped declaring."""

import posixpath
import re
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from memkeeper.core import cache, utf8
from memkeeper.project import manifests, source, targets
from memkeeper.project.files import Files
from memkeeper.project.gaps import MISSING_OBJECTS, Gap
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
        self._own_gaps: set[Gap] = set()

    @cached_property
    def _present(self) -> dict[str, Declarations | None]:
        """By path. None for a manifest that cannot be parsed. The cache saves loading the parsers."""
        cached = cache.load(self._files.root, "manifests-now")
        current = {}
        present = {}
        for path in filter(manifests.is_manifest, self._files.all):
            if targets.is_makefile(posixpath.basename(path)):  # what it includes may have changed
                present[path] = manifests.declarations(path, targets.with_includes(path, self._text).encode())
                continue
            key = path, self._files.signature(path)
            present[path] = current[key] = cached[key] if key in cached else self._parse_on_disk(path)
        if current != cached:
            cache.save(self._files.root, "manifests-now", current)
        return present

    def _parse_on_disk(self, path: str) -> Declarations | None:
        text = "" if manifests.is_lock_file(path) else self._text(path)
        return None if text is None else manifests.declarations(path, text.encode())

    def _text(self, path: str) -> str | None:
        """None for a file that the project does not have, or that cannot be read."""
        return utf8.lossy(self._files.read(path)) if path in self._files.present.paths else None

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

    def ranges(self, key: tuple[str, str]) -> dict[str, str]:
        """The versions that each manifest allows of a dependency or a runtime, by path."""
        return {path: found[key] for path, found in self._present.items() if found and key in found}

    def unparsed_with(self, name: str) -> list[Gap]:
        """A gap for each manifest that cannot be parsed, and that has this name in it or once declared it."""
        unparsed = [path for path, found in self._present.items() if found is None and not source.is_auxiliary(path)]
        if not unparsed:
            return []
        own = [withdrawals for (_, own_name), withdrawals in self.withdrawn.items() if own_name == name]
        former = {withdrawal.touch.path for withdrawals in own for withdrawal in withdrawals}
        as_entry = re.compile(rf"""(?m)(?:^\W*|["']){re.escape(manifests.package_key(name))}(?![\w-])""")
        texts = {path: manifests.package_key(self._text(path) or "").replace("\0", "") for path in unparsed}
        remedy = "Mend its syntax, and save it as UTF-8."
        concerned = [path for path in unparsed if path in former or as_entry.search(texts[path])]
        return [Gap(f"{path} cannot be parsed", remedy) for path in concerned]

    @cached_property
    def withdrawn(self) -> dict[tuple[str, str], list[Withdrawal]]:
        """By sort and name, newest first. A manifest that cannot be parsed now has withdrawn all that it declared."""
        touches = self._touches()
        parsed = self._parse_versions(touches)
        found: defaultdict[tuple[str, str], list[Withdrawal]] = defaultdict(list)
        last_parsed: dict[str, Declarations] = {}  # stands in for a version that is broken, as after a bad merge
        for touch in touches:
            before = parsed.get(touch.before)
            if before is None:
                before = last_parsed.get(touch.path, {})
            last_parsed[touch.path] = before
            after = self._present.get(touch.path) if touch.after == ON_DISK else parsed.get(touch.after)
            if after is None and self._present.get(touch.path, {}) is not None:
                continue
            for key, version in before.items():
                if (after or {}).get(key) != version:
                    found[key].insert(0, Withdrawal(touch, version))
        return dict(found)

    def _touches(self) -> list[Touch]:
        """The changes to manifests, oldest first."""
        paths = filter(manifests.is_manifest, self._log.paths)
        touches = [touch for path in paths for touch in self._log.touches(path) if touch.before]
        touches.sort(key=lambda touch: touch.order)
        return touches[-_MAX_VERSIONS:]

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
                    self._own_gaps.add(MISSING_OBJECTS)
                else:
                    parsed[blob] = manifests.declarations(paths[blob], data)
        finally:
            if unknown:
                cache.save(self._files.root, "manifests", parsed)
        return parsed

    @property
    def gaps(self) -> list[Gap]:
        """What stands in the way of concluding that something never was declared."""
        return [*self._log.gaps, *sorted(self._own_gaps)]
