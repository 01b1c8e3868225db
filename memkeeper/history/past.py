"""Follow one file back through the history, across renames and retirements."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.history.records import FileChange, Record, Stored, Versions
from memkeeper.history.store import Store
from memkeeper.history.summaries import verb
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.snapshot import is_retired

_ALIKE = 0.7  # the share of their words that two texts have in common, for one to be the other renamed and edited
_FEWEST_WORDS = 5
_MOST_COMPARED = 20  # in a larger upheaval, only a file that kept its bytes counts as renamed


class Step(NamedTuple):
    """What one change did to one file."""

    record: Record
    file: FileChange
    source: FileChange | None  # the file that it came from, when it was renamed

    @property
    def files(self) -> list[FileChange]:
        if self.source:
            return [self.source, self.file]
        return [self.file]

    @property
    def replaced(self) -> Stored | None:
        """The version that the change found."""
        return (self.source or self.file).before

    def describe(self, store: Store) -> str:
        """Such as "edited cart.md, +2 -1 lines, by fix"."""
        description = self._action()
        if self.replaced and self.file.after and self.replaced.blobs != self.file.after.blobs:
            before = Counter(store.text(self.replaced).splitlines())
            after = Counter(store.text(self.file.after).splitlines())
            description += f", +{(after - before).total()} -{(before - after).total()} lines"
        if self.record.ours:
            command = re.split("[ :]", self.record.summary)[0]
            description += f", by {command}"
        return description

    def _action(self) -> str:
        if not self.source:
            return f"{verb(self.file)} {self.file.name}"
        if is_retired(self.file.name) and not is_retired(self.source.name):
            return f"retired {self.source.name}"
        if is_retired(self.source.name) and not is_retired(self.file.name):
            return f"restored {self.file.name}"
        return f"renamed {self.source.name} to {self.file.name}"


def past_of(store: Store, name: str) -> Iterator[Step]:
    """Newest first."""
    was_made_anew = False
    for record in store.newest_first():
        file = record.file(name)
        if not file:
            continue
        if was_made_anew and _lives_on_under_another_name(store, record, file):
            return
        source = None
        if not file.before:
            source = renames(store, record).get(name)
            was_made_anew = not source
        yield Step(record, file, source)
        if source:
            name = source.name


def _lives_on_under_another_name(store: Store, record: Record, file: FileChange) -> bool:
    if file.after:
        return False
    return any(source.name == file.name and not is_retired(new) for new, source in renames(store, record).items())


def renames(store: Store, record: Record) -> dict[str, FileChange]:
    """By the name of each file that the change added: the file that it removed and that this one was."""
    added = [file for file in record.files if not file.before]
    removed = [file for file in record.files if not file.after]
    found = _by_bytes(added, removed)
    sources = {source.name for source in found.values()}
    added = [file for file in added if file.name not in found]
    removed = [file for file in removed if file.name not in sources]
    if added and removed and max(len(added), len(removed)) <= _MOST_COMPARED:
        found |= _by_words(store, added, removed)
    return found


def _by_bytes(added: list[FileChange], removed: list[FileChange]) -> dict[str, FileChange]:
    removed_by_blob: dict[str, list[FileChange]] = {}
    for file in removed:
        for version in file.versions:
            removed_by_blob.setdefault(version.blob, []).append(file)
    found = {}
    for file in added:
        if file.after and removed_by_blob.get(file.after.blob):
            found[file.name] = removed_by_blob[file.after.blob].pop(0)
    return found


def _by_words(store: Store, added: list[FileChange], removed: list[FileChange]) -> dict[str, FileChange]:
    old_words = {file.name: _words(store.text(file.before)) for file in removed}
    found = {}
    for file in added:
        words = _words(store.text(file.after))
        alike = [old for old in removed if _are_alike(words, old_words[old.name])]
        if len(alike) == 1:
            found[file.name] = alike[0]
    return found


def _words(text: str) -> set[str]:
    """Of the body alone: frontmatter is much the same in every memory."""
    return set(re.findall(r"\w+", text[body_start(text) :]))


def _are_alike(one: set[str], other: set[str]) -> bool:
    shared = len(one & other)
    return shared >= _FEWEST_WORDS and shared >= _ALIKE * max(len(one), len(other))


def removals(store: Store) -> dict[str, Record]:
    """Each file that is gone and was not renamed, with the change that removed it. The latest comes first."""
    settled = set(store.present())
    found: dict[str, Record] = {}
    for record in store.newest_first():
        removed = [file.name for file in record.files if not file.after and file.name not in settled]
        if not removed:
            continue
        renamed = {source.name for source in renames(store, record).values()}
        found |= {name: record for name in removed if name not in renamed}
        settled.update(removed)
    return found


def vanished(record: Record, present: Versions) -> list[str]:
    """Files that the change removed, unless they are back, or were only renamed or retired by hand."""
    present_blobs = {stored.blob for stored in present.values()}
    added = {posixpath.basename(file.name) for file in record.files if not file.before}
    retired_by_hand = {posixpath.basename(name) for name in present if is_retired(name)} & added
    names = []
    for file in record.files:
        if file.after or not file.before or file.name in present:
            continue
        if file.before.blob not in present_blobs and posixpath.basename(file.name) not in retired_by_hand:
            names.append(file.name)
    return names


def name_before_retiring(retired: str) -> str:
    """The name that a retired file had, going by its path alone."""
    return re.sub(r"_retired[^/]*/", "", retired)
