"""The notes for a Read, as the session's start left them. Each holds while its memory and the project stay the same.

The start has judged every memory, so a Read that finds its note here need not load the judge.
"""

import os
import zlib
from typing import NamedTuple

from memkeeper.claude.session_folders import SessionFolders
from memkeeper.core import cache, state
from memkeeper.core.file_starts import read_text
from memkeeper.moments.limits import NOTE_PROJECT_SECONDS
from memkeeper.project.gaps import NoAnswer
from memkeeper.project.git import Git
from memkeeper.project.stamp import probes_hold, signature_on_disk, stamp


class ReadNote(NamedTuple):
    """It is given when one of its keys is news on its topic."""

    text: str = ""
    topic: str = ""
    keys: frozenset[int] = frozenset()


class Basis(NamedTuple):
    """What every note depends on, apart from its own memory."""

    stamp: tuple[object, ...]
    probes: dict[str, bool]
    choices: dict[str, str]  # the signatures of the files that say what has been dismissed or kept


Version = tuple[float, int]  # of one memory


def version_of(text: str, mtime: float) -> Version:
    return mtime, zlib.crc32(text.encode())


def save(folders: SessionFolders, basis: Basis, notes: dict[str, tuple[Version, ReadNote]]) -> None:
    rows = {name: (version, tuple(note)) for name, (version, note) in notes.items()}
    cache.save(folders.memory, _cache_name(folders), {"basis": tuple(basis), "notes": rows})


def find(folders: SessionFolders, folder: str, name: str) -> ReadNote | None:
    prepared = cache.load(folder, _cache_name(folders))
    version, note = prepared.get("notes", {}).get(name, (None, ()))
    path = os.path.join(folder, name)
    if not os.path.isfile(path) or version != version_of(read_text(path), os.path.getmtime(path)):
        return None
    if _holds(Basis(*prepared["basis"]), folders):
        return ReadNote(*note)
    cache.save(folder, _cache_name(folders), {})  # so that later Reads do not ask git twice
    return None


def _holds(basis: Basis, folders: SessionFolders) -> bool:
    choices_hold = all(signature_on_disk(path) == signature for path, signature in basis.choices.items())
    if not choices_hold or not probes_hold(basis.probes):
        return False
    try:
        return basis.stamp == stamp(Git(folders.checkout, NOTE_PROJECT_SECONDS))
    except NoAnswer:
        return False


def _cache_name(folders: SessionFolders) -> str:
    """Each worktree has its own."""
    return f"read-notes-{state.path_key(folders.launch)}"
