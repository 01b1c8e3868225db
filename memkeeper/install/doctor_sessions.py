"""Whether the hooks really ran: the client's transcripts, set against the sessions that our hooks attended.

This catches what no reading of the settings can, such as a mistake in a key that we do not know.
"""

import contextlib
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from memkeeper.claude import attendance
from memkeeper.claude.folders import session_settings_files, transcripts_dir
from memkeeper.claude.projects import records_in
from memkeeper.core.state import state_path
from memkeeper.core.text import count
from memkeeper.install import installer, plugin
from memkeeper.install.diagnosis import Diagnosis

_RECENT = 10
_OPENING_LINES = 20
# A program built on the Agent SDK loads no settings unless it asks to.
_WITHOUT_SETTINGS = ("sdk-ts", "sdk-py")
_CAUSES = (
    "Claude Code ignores a settings file with a wrongly typed key, and `/doctor` there names it. "
    "It also runs no hooks with --bare."
)


class _Session(NamedTuple):
    started: float
    id: str


def diagnose_sessions(launch: str) -> Iterator[Diagnosis]:
    attended = attendance.attended()
    if not attended:  # no session has had the hooks yet, so there is nothing to compare
        return
    known_since = max(min(attended.values()), _last_change(_install_files(launch)))
    sessions = [session for session in _recent_sessions(launch) if session.started > known_since]
    if not sessions:
        return
    with_hooks = [session for session in sessions if session.id in attended]
    tally = f"{len(with_hooks)} of {count(len(sessions), 'recent session')} here"
    latest = max(sessions)
    if latest in with_hooks:
        yield Diagnosis("ok", f"The hooks ran in {tally}, the latest among them.")
        return
    message = f"The hooks did not run in the latest session. They ran in {tally}."
    if _last_change(session_settings_files(launch)) > latest.started:
        yield Diagnosis("note", message, "The settings have changed since. Start a session, and run this again.")
    else:
        yield Diagnosis("fault", message, _CAUSES)


def _install_files(launch: str) -> list[str]:
    """Files that are written whenever the hooks are installed."""
    files = [state_path(installer.RECORD)]
    plugin_id = plugin.enabled(launch)
    if plugin_id:
        files.append(os.path.join(plugin.data_dir(plugin_id), plugin.LAUNCHER))
    return files


def _last_change(paths: list[str]) -> float:
    return max((os.path.getmtime(path) for path in paths if os.path.isfile(path)), default=0)


def _recent_sessions(launch: str) -> Iterator[_Session]:
    # A session's transcript is named by its UUID. Others, such as a subagent's, are not.
    transcripts = Path(transcripts_dir(launch)).glob("????????-????-????-????-????????????.jsonl")
    newest_first = sorted(transcripts, key=lambda path: _last_change([str(path)]), reverse=True)
    for transcript in newest_first[:_RECENT]:
        records = list(records_in(str(transcript), _OPENING_LINES))
        if any(record.get("entrypoint") in _WITHOUT_SETTINGS for record in records):
            continue
        times = list(_times(records))
        if times:
            yield _Session(min(times), transcript.stem)


def _times(records: list[dict[str, object]]) -> Iterator[float]:
    for record in records:
        with contextlib.suppress(ValueError):
            yield datetime.fromisoformat(str(record.get("timestamp"))).timestamp()
