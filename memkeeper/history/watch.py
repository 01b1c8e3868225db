"""Tell cheaply whether a folder has changed. This runs after every turn, so it imports little."""

import os

from memkeeper.core import state

Signatures = dict[str, list[int]]
SEEN = "seen.json"
PENDING = "pending.json"
LOSSES = "losses.json"


def history_path(folder: str, *names: str) -> str:
    return state.folder_state(folder, "history", *names)


def signatures(folder: str, prefix: str = "") -> Signatures:
    """By file name. The ctime shows an edit that keeps size and mtime. A folder we may not read gets "name/"."""
    found: Signatures = {}
    try:
        entries = [entry for entry in os.scandir(os.path.join(folder, prefix)) if entry.name[0] != "."]
    except FileNotFoundError:
        return {}
    except OSError:
        return {prefix: []}
    for entry in entries:
        try:
            status = entry.stat(follow_symlinks=False)
        except FileNotFoundError:
            continue
        if entry.is_dir(follow_symlinks=False):
            found |= signatures(folder, f"{prefix}{entry.name}/")
        else:
            found[prefix + entry.name] = [status.st_size, status.st_ctime_ns, status.st_mtime_ns, status.st_ino]
    return found


def last_seen(folder: str) -> Signatures | None:
    seen: Signatures | None = state.read_record(history_path(folder, SEEN)).get("files")
    return seen


def is_unchanged(folder: str) -> bool:
    return signatures(folder) == last_seen(folder) and not os.path.exists(history_path(folder, PENDING))
