"""Translate between the names in a record and the files that a plan writes.

The two differ for a memory behind a symlink. The history knows it by its name in the folder, so that it has one
past, whoever changed it. A plan never follows a link, and names the real file.
"""

import os

from memkeeper.core import state
from memkeeper.core.paths import is_inside
from memkeeper.history.records import FileChange, Record, Stored, Versions
from memkeeper.history.store import Store
from memkeeper.memory.plan import Change


def target_of(folder: str, name: str) -> str:
    """The file that a name leads to, as a plan names it: by its absolute path if it is outside the folder."""
    return _planned_name(folder, os.path.realpath(os.path.join(folder, name)))


def entry_of(folder: str, name: str) -> str:
    """The same for a directory entry: a linked folder is followed, and a linked file is not."""
    if os.path.isabs(name):
        return _after_any_move(folder, name)
    parent, base = os.path.split(os.path.join(folder, name))
    return _planned_name(folder, os.path.join(os.path.realpath(parent), base))


def _planned_name(folder: str, path: str) -> str:
    if is_inside(path, folder):
        return os.path.relpath(path, folder).replace(os.sep, "/")
    return path


def _after_any_move(folder: str, path: str) -> str:
    """A change can include files of our own, such as kept.json, and those move when the folder does."""
    every_state = os.path.realpath(state.state_path("folders"))
    real = os.path.realpath(path)
    if not is_inside(real, every_state):
        return path
    _key, *inside = os.path.relpath(real, every_state).split(os.sep)
    return os.path.realpath(state.folder_state(folder, *inside))


def is_same_link(one: Stored | None, other: Stored | None) -> bool:
    return bool(one and other and one.is_link and other.is_link and one.blob == other.blob)


def changed_links(files: list[FileChange]) -> tuple[str, ...]:
    """A prefix for each link that was made, removed or pointed elsewhere. The files under it only went along."""
    return tuple(f"{file.name}/" for file in files if any(version.is_link for version in file.versions))


def own_changes(record: Record) -> list[FileChange]:
    """The files that really changed, without those that came or went with the link to their folder."""
    links = changed_links(record.files)
    return [file for file in record.files if not file.name.startswith(links)]


def as_planned(store: Store, file: FileChange) -> tuple[str, Change]:
    name, before, after = file
    if before and after and is_same_link(before, after):
        return target_of(store.folder, name), Change(store.content(before.behind), store.content(after.behind))
    return entry_of(store.folder, name), Change(store.content(before), store.content(after))


def planned_changes(store: Store, record: Record) -> dict[str, Change]:
    return dict(as_planned(store, file) for file in own_changes(record))


def as_recorded(store: Store, changes: dict[str, Change]) -> list[FileChange]:
    """Keeps the versions, too."""
    links = {name: version for name, version in store.present().items() if version.is_link}
    files = [FileChange(name, store.keep(before), store.keep(after)) for name, (before, after) in changes.items()]
    return [_by_its_link(store.folder, file, links) for file in files]


def _by_its_link(folder: str, file: FileChange, links: Versions) -> FileChange:
    if not os.path.isabs(file.name):
        return file
    for name, link in links.items():
        target = target_of(folder, name)
        if file.name == target:
            return FileChange(name, link._replace(behind=file.before), link._replace(behind=file.after))
        if file.name.endswith(".md") and is_inside(file.name, target):
            return file._replace(name=f"{name}/{_planned_name(target, file.name)}")
    return file
