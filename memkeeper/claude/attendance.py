"""The sessions in which a hook really ran, for `doctor`: one empty file to a session."""

import os

from memkeeper.core.state import make_private_dir, remove, state_path

_KEPT = 200


def note(session: str) -> None:
    if not session.replace("-", "").isalnum():  # it becomes a file name
        return
    path = state_path("sessions", session)
    try:
        make_private_dir(os.path.dirname(path))
        os.close(os.open(path, os.O_CREAT | os.O_WRONLY, 0o600))
        if len(os.listdir(os.path.dirname(path))) > 2 * _KEPT:
            _forget_the_oldest()
    except OSError:  # a full disk, or another hook that forgets at the same time, must not cost the hook its work
        return


def attended() -> dict[str, float]:
    """Each session's id, with the time of its first hook."""
    try:
        return {entry.name: entry.stat().st_mtime for entry in os.scandir(state_path("sessions"))}
    except OSError:
        return {}


def _forget_the_oldest() -> None:
    times = attended()
    for session in sorted(times, key=times.__getitem__)[:-_KEPT]:
        remove(state_path("sessions", session))
