"""Read the start of a file that a hook only looks at. A hook must not fail or wait, whatever the path leads to."""

import os

from memkeeper.core import utf8

_MAX_BYTES = 8 * 1024 * 1024  # that are searched for credentials, or compared with what replaces them


def read_start(path: str, size: int) -> bytes:
    """Empty for what cannot be read, or is no plain file."""
    if not os.path.isfile(path):
        return b""
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(size)
    except OSError:
        return b""


def read_text(path: str) -> str:
    return utf8.lossy(read_start(path, _MAX_BYTES))
