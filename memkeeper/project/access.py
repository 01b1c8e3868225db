"""Whether this process may read a project at all."""

import os
import sys

from memkeeper.core.errors import MemkeeperError
from memkeeper.core.paths import is_inside

# A terminal is asked about these once. A LaunchAgent is simply denied.
_GUARDED_BY_MACOS = ("~/Documents", "~/Desktop", "~/Downloads", "~/Library/Mobile Documents")
_IS_MACOS = sys.platform == "darwin"


def guarded_by_macos(path: str) -> str | None:
    """The folder, as people know it, whose privacy protection covers this path."""
    if not _IS_MACOS:
        return None
    for place in _GUARDED_BY_MACOS:
        if is_inside(path, os.path.expanduser(place)):
            return place
    return None


def require_readable(folder: str) -> None:
    """To a check, every file in a folder that cannot be read looks deleted. A folder that is gone is no error."""
    try:
        os.listdir(folder)
        os.stat(os.path.join(folder, os.curdir))  # the right to list it is not the right to enter it
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError as error:
        raise _unreadable(folder, error) from error


def _unreadable(folder: str, error: OSError) -> MemkeeperError:
    place = guarded_by_macos(folder)
    if place and isinstance(error, PermissionError):
        message = f"macOS keeps this job out of {place}, so {folder} could not be read and nothing was repaired."
        return MemkeeperError(message, f"Move it out of {place}, or run `memkeeper maintain` there yourself.")
    return MemkeeperError(f"{folder} could not be read ({error.strerror}), so nothing was repaired.")
