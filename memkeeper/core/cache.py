"""Answers that are slow to work out. A cache may be deleted, damaged or unwritable at any time."""

import marshal
import os
import sys

from memkeeper.core.state import folder_state, write_atomically

TYPE_CHECKING = False  # a fast path cannot afford to import typing
if TYPE_CHECKING:
    from typing import Any


def _stamp() -> tuple[int, int]:
    """Changes with every install, so that no answer outlives the code that gave it."""
    return os.stat(__file__).st_mtime_ns, sys.hexversion


def load(folder: str, name: str) -> "dict[Any, Any]":
    try:
        with open(folder_state(folder, "cache", name), "rb") as file:
            stamp, content = marshal.loads(file.read())
        return dict(content) if stamp == _stamp() else {}
    except (OSError, ValueError, EOFError, TypeError):
        return {}


def save(folder: str, name: str, content: "dict[Any, Any]") -> None:
    try:
        write_atomically(folder_state(folder, "cache", name), marshal.dumps((_stamp(), content)), durable=False)
    except OSError:  # the answers are worked out again next time
        return
