"""Take credentials out of every file that memkeeper keeps, for every folder."""

import contextlib
import glob
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator

import filelock

from memkeeper.core import state, utf8
from memkeeper.core.credentials import HIDDEN
from memkeeper.history.records import blob_of
from memkeeper.history.store import BLOBS
from memkeeper.history.watch import history_path

_UNMISTAKABLE_LENGTH = 16
_NOT_OUR_DATA = ("venv", "bin", "config.yaml")
_MUTEX_SECONDS = 60
_PIECE_BYTES = 1024 * 1024


class Credentials:
    """Finds some credentials in any bytes, as they are written in UTF-8, in UTF-16 and in JSON."""

    def __init__(self, values: set[str]) -> None:
        # A private key is also found line by line, as it may be indented elsewhere or have other line ends.
        lines = {line for value in values for line in value.split() if len(line) >= _UNMISTAKABLE_LENGTH}
        spellings = {spelling for value in values | lines for spelling in (value, json.dumps(value)[1:-1])}
        encoded = [*map(utf8.encode, spellings), *(spelling.encode("utf-16-le", "replace") for spelling in spellings)]
        self._spellings = sorted(encoded, key=len, reverse=True)
        self._pattern = re.compile(b"|".join(map(_pattern_of, self._spellings)))

    def are_in(self, data: bytes) -> bool:
        return any(spelling in data for spelling in self._spellings) and bool(self._pattern.search(data))

    def are_in_file(self, path: str) -> bool:
        """In pieces that overlap, as the file may be of any size."""
        overlap = max(map(len, self._spellings), default=0)
        data = b""
        with contextlib.suppress(FileNotFoundError), open(path, "rb") as file:  # a hook may have removed it
            while overlap and (piece := file.read(_PIECE_BYTES)):
                data = data[-overlap:] + piece
                if self.are_in(data):
                    return True
        return False

    def redact(self, data: bytes) -> bytes:
        return self._pattern.sub(_marker, data) if self._spellings else data


def _marker(credential: re.Match[bytes]) -> bytes:
    return HIDDEN.encode("utf-16-le" if b"\0" in credential[0] else "utf-8")


def _pattern_of(spelling: bytes) -> bytes:
    """A short password counts only as a whole word, since it could be part of another word or of a hash."""
    if len(spelling) >= _UNMISTAKABLE_LENGTH:
        return re.escape(spelling)
    return rb"(?:(?<![A-Za-z0-9])|(?<=\\[nrt]))" + re.escape(spelling) + rb"(?![A-Za-z0-9])"


def holders(credentials: Credentials) -> list[str]:
    """Our own files that hold one."""
    return [path for path in _our_files() if credentials.are_in_file(path)]


def scrub(credentials: Credentials, last: str) -> None:
    """The history of the folder `last` comes last, so that an interrupted purge can be run again."""
    versions: defaultdict[str, list[str]] = defaultdict(list)  # by history
    for path in holders(credentials):
        above, parent = os.path.split(os.path.dirname(path))
        if parent == BLOBS:
            versions[above].append(path)
        elif parent == "cache":
            state.remove(path)
        elif os.path.exists(path):
            _rewrite(path, credentials.redact(_read(path)))
    for history in sorted(versions, key=lambda history: history == history_path(last)):
        with filelock.FileLock(f"{history}.mutex", _MUTEX_SECONDS):
            _redact_versions(credentials, history, versions[history])


def _redact_versions(credentials: Credentials, history: str, paths: list[str]) -> None:
    """A version is named by its hash, so the records have to follow. They are not parsed, as some may be damaged."""
    new_names = {}
    for path in filter(credentials.are_in_file, paths):
        data = credentials.redact(_read(path))
        state.write_atomically(os.path.join(history, BLOBS, blob_of(data)), data)
        new_names[os.path.basename(path).encode()] = blob_of(data).encode()
    for record in glob.glob(os.path.join(glob.escape(history), "**", "*.json"), recursive=True):
        old = _read(record)
        new = re.sub(rb"[0-9a-f]{64}", lambda name: new_names.get(name[0], name[0]), old)
        if new != old:
            _rewrite(record, new)
    for path in paths:
        state.remove(path)


def _our_files() -> Iterator[str]:
    top = state.state_path()
    for parent, folders, files in os.walk(top):
        if parent == top:
            folders[:] = [name for name in folders if name not in _NOT_OUR_DATA]
            files = [name for name in files if name not in _NOT_OUR_DATA]
        # Windows does not let a mutex be read while it is held.
        yield from (os.path.join(parent, name) for name in files if not name.endswith(".mutex"))


def _read(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except FileNotFoundError:  # a hook has removed it meanwhile
        return b""


def _rewrite(path: str, data: bytes) -> None:
    """A copy of a handoff may be dated by its mtime."""
    status = os.stat(path)
    state.write_atomically(path, data)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
