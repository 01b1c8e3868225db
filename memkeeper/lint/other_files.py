"""Look for credentials in the files of a memory folder that are no memories: notes, logs, `.env` and the like."""

import codecs
import os
import stat
from collections.abc import Container, Iterator

from memkeeper.core import cache, credentials, utf8
from memkeeper.memory.snapshot import MAX_FILE_BYTES

_START = 8192  # bytes, which tell text from a binary file
_Finds = list[tuple[int, str]]  # the line and the kind of each credential


def credentials_in_other_files(folder: str, searched: Container[str]) -> dict[str, _Finds | None]:
    """By the file's name. None stands for a text file that is too large, or cannot be opened."""
    cached = cache.load(folder, "other-files")
    current = {}
    for name, status in plain_files(folder, searched):
        key = name, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        current[key] = cached[key] if key in cached else _search(os.path.join(folder, name))
    if current != cached:
        cache.save(folder, "other-files", current)
    return {key[0]: finds for key, finds in current.items()}


def plain_files(folder: str, searched: Container[str] = ()) -> Iterator[tuple[str, os.stat_result]]:
    """Hidden ones too, except git's own."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if name != ".git")
        prefix = parent[len(folder) :].replace(os.sep, "/").strip("/")
        for file in sorted(files):
            name = f"{prefix}/{file}" if prefix else file
            if name in searched:
                continue
            try:
                status = os.stat(os.path.join(parent, file))
            except OSError:  # a link to nothing
                continue
            if stat.S_ISREG(status.st_mode):
                yield name, status


def _search(path: str) -> _Finds | None:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError:
        return None
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))  # as a redirect in PowerShell 5 writes
    if b"\0" in data[:_START] and not is_utf16:
        return []
    if len(data) > MAX_FILE_BYTES:
        return None
    text = data.decode("utf-16", "replace") if is_utf16 else utf8.lossy(data)
    return [(text.count("\n", 0, start) + 1, kind) for start, _, kind in credentials.find_unvouched(text)]
