"""Read a file of the size that people write."""

import os
import stat

_MAX_BYTES = 2 * 1024 * 1024  # a larger file is data or generated, and reads as empty


def read_small_file(path: str) -> bytes:
    """Empty too for what cannot be read, or is no plain file."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode) or status.st_size > _MAX_BYTES:
            return b""
        with open(path, "rb", buffering=0) as file:
            return file.read()
    except OSError:
        return b""
