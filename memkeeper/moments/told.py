"""What has been said already, to each session and to the person, so that nothing is said twice.

Where this cannot be written down, things are said again: a repeat is better than a silence.
"""

import contextlib
import os
import time
import zlib

from memkeeper.claude.events import Event
from memkeeper.core import state
from memkeeper.core.errors import MemkeeperError

_KEEP_SECONDS = 30 * 86400
_TOLD = "told"
_ANNOUNCED = "announced.json"


def _session_folder(event: Event) -> str:
    return state.state_path(_TOLD, state.path_key(event.session))


def _topic_path(event: Event, topic: str) -> str:
    """A subagent has a context of its own."""
    return os.path.join(_session_folder(event), state.path_key(f"{event.text('agent_id')} {topic}") + ".json")


def _read(path: str, field: str) -> object:
    try:
        return state.read_record(path).get(field)
    except (MemkeeperError, OSError):
        return None


def _write(path: str, field: str, value: object) -> None:
    with contextlib.suppress(OSError):
        state.write_atomically(path, state.encode_record({field: value}), durable=False)


def _keys(value: object) -> set[int]:
    return {key for key in value if isinstance(key, int)} if isinstance(value, list) else set()


def key_of(*texts: str) -> int:
    """Stands for what was said, so that none of its text is stored."""
    return zlib.crc32(ascii(texts).encode())


def told(event: Event, topic: str) -> set[int]:
    """The keys of what this session or subagent has been told on a topic."""
    return _keys(_read(_topic_path(event, topic), "keys"))


def tell(event: Event, topic: str, keys: set[int]) -> set[int]:
    """Returns those that are news, which are news no longer."""
    earlier = told(event, topic)
    if not keys <= earlier:
        _write(_topic_path(event, topic), "keys", sorted(keys | earlier))
    return keys - earlier


def forget_session(event: Event) -> None:
    """After a compaction the model no longer has what it was told."""
    _remove_folder(_session_folder(event))


def forget_old_sessions() -> None:
    """Not at a session's end, since it may be resumed."""
    with contextlib.suppress(OSError):
        for entry in list(os.scandir(state.state_path(_TOLD))):
            if entry.stat().st_mtime < time.time() - _KEEP_SECONDS:
                _remove_folder(entry.path)


def _remove_folder(folder: str) -> None:
    with contextlib.suppress(OSError):
        for entry in list(os.scandir(folder)):
            os.unlink(entry.path)
        os.rmdir(folder)


class Announced:
    """What the person has been told of a folder. Worktrees see different problems, so each has its own list."""

    def __init__(self, folder: str, checkout: str) -> None:
        self._path = state.folder_state(folder, _ANNOUNCED)
        self._checkout = checkout
        stored = _read(self._path, "checkouts")
        lists = stored if isinstance(stored, dict) else {}
        self._by_checkout = {root: _keys(keys) for root, keys in lists.items() if os.path.isdir(root)}
        self.keys: set[int] = set().union(*self._by_checkout.values())

    def replace(self, keys: set[int], is_complete: bool, passing: int) -> None:
        """A problem that was mended and comes back is news again. One that was merely not looked for is not.

        `passing` is a key that holds for one start, and is never carried over.
        """
        earlier = self._by_checkout.get(self._checkout, set())
        current = keys if is_complete else keys | (earlier - {passing})
        if current != earlier:
            self._by_checkout[self._checkout] = current
            _write(self._path, "checkouts", {root: sorted(own) for root, own in self._by_checkout.items()})
