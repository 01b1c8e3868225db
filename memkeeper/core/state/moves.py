"""Carry a folder's state along when a symlink changes where its path leads."""

import contextlib
import os

from memkeeper.core import state
from memkeeper.core.paths import lineage


def follow(given: str, real: str) -> str:
    """The state folder for `real`, after moving into it whatever was kept under the folder's former paths."""
    home = _state_of(real)
    for former_path in _former_paths(given, real):
        former = _state_of(former_path)
        if former == home or not os.path.isdir(former):
            continue
        _move(former, home)
        if not os.path.isdir(home):  # read-only, as in a sandbox: it can still be read where it is
            return former
    if os.path.isdir(home):
        _note_link(given, real)
    return home


def _state_of(real: str) -> str:
    return state.state_path("folders", state.path_key(real))


def _former_paths(given: str, real: str) -> list[str]:
    """What the real path was before each link on the way was made, and what it was when last used."""
    paths = [os.path.join(os.path.realpath(above), os.path.relpath(given, above)) for above in lineage(given)[1:]]
    last = state.last_real_path(given)
    # A link that was pointed elsewhere, while the old folder is still there, leads to another folder.
    if not os.path.exists(last) or os.path.realpath(last) == real:
        paths.insert(0, last)
    return list(dict.fromkeys(paths))


def _move(former: str, home: str) -> None:
    """Only renames, and none over what is there, so two hooks can do this at once."""
    with contextlib.suppress(OSError):
        if not os.path.isdir(home):
            os.rename(former, home)
            return
    with contextlib.suppress(OSError):
        for name in set(os.listdir(former)) - set(os.listdir(home)):
            os.rename(os.path.join(former, name), os.path.join(home, name))


def _note_link(given: str, real: str) -> None:
    with contextlib.suppress(OSError):
        if given == real:
            state.remove(state.link_record(given))
        else:
            state.write_record(state.link_record(given), {"real": real})
