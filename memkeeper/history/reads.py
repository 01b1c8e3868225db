"""When Claude last read each memory.

Each has an empty file of its name, whose mtime is the answer. Claude reads several at once, and this needs no mutex.
"""

import contextlib
import os
from typing import NamedTuple

from memkeeper.core import state

_READS = "reads"
_FIRST = ".first"  # no memory's name starts with a dot


class Reads(NamedTuple):
    since: float | None  # when the first read in the folder was seen. Nothing is known of the time before
    times: dict[str, float]  # by memory, the latest first
    unread: list[str]


def note_read(folder: str, name: str) -> None:
    if state.UNATTENDED in os.environ:  # a scheduled run reads a memory to check it, and not to use it
        return
    marks = state.folder_state(folder, _READS)
    first = os.path.join(marks, _FIRST)
    with contextlib.suppress(OSError):  # a full disk must not cost Claude the note on this memory
        if not os.path.exists(first):
            state.write_atomically(first, b"", durable=False)
        state.write_atomically(os.path.join(marks, name), b"", durable=False)


def reads_of(folder: str, names: list[str]) -> Reads:
    marks = state.folder_state(folder, _READS)
    times = {name: _time_of(os.path.join(marks, name)) for name in names}
    latest_first = sorted(names, key=times.__getitem__, reverse=True)
    return Reads(
        since=_time_of(os.path.join(marks, _FIRST)) or None,
        times={name: times[name] for name in latest_first if times[name]},
        unread=[name for name in names if not times[name]],
    )


def _time_of(mark: str) -> float:
    return os.path.getmtime(mark) if os.path.isfile(mark) else 0
