"""Decide on one tool call. This runs before every write, so a call that misses memory imports little."""

import os

from memkeeper.claude.events import Event, Reply
from memkeeper.claude.folders import is_inside, is_standard_memory_dir, lineage, memory_dir, projects_dir, same_file

_PATH_KEYS = {
    "Write": "file_path",
    "Edit": "file_path",
    "MultiEdit": "file_path",
    "NotebookEdit": "notebook_path",
}
_SHELLS = {"Bash": "bash", "PowerShell": "powershell"}


def check(event: Event) -> Reply | None:
    """A denial or nothing. "Allow" would switch off the client's own permission prompts."""
    for folder, paths in _memory_writes(event).items():
        from memkeeper.lock.admission import admit

        if refusal := admit(event, folder, paths):
            return refusal
    return None


def memory_folder_of(path: str, launch: str) -> str | None:
    """The real path of the memory folder that an absolute path lies in, for a session started in `launch`."""
    return _folder_around(path, os.path.realpath(memory_dir(launch)))


def _folder_around(path: str, own: str) -> str | None:
    # A link may lead into a memory folder, or sit in one and lead out.
    for spelling in dict.fromkeys([os.path.realpath(path), path]):
        folder = _memory_folder(spelling, own)
        if folder:
            return os.path.realpath(folder)
    return None


def written_by(event: Event) -> list[str]:
    """The paths that a tool call plainly writes."""
    return [path for path, _ in _writes(event)]


def _writes(event: Event) -> list[tuple[str, bool]]:
    tool = event.text("tool_name")
    if tool in _SHELLS:
        from memkeeper.lock.shell import written_paths

        return written_paths(event.text("tool_input", "command"), event.cwd, _SHELLS[tool])
    path = event.text("tool_input", _PATH_KEYS[tool]) if tool in _PATH_KEYS else ""
    return [(os.path.normpath(os.path.join(event.cwd, os.path.expanduser(path))), False)] if path else []


def _memory_writes(event: Event) -> dict[str, set[str]]:
    """The paths that this call writes, by memory folder."""
    found: dict[str, set[str]] = {}
    writes = [write for write in dict.fromkeys(_writes(event)) if write[0] != os.devnull]
    own = os.path.realpath(memory_dir(event.launch)) if writes else ""
    for path, whole_tree in (match for write in writes for match in _expanded(*write)):
        real = os.path.realpath(path)
        if is_inside(own, real) and (whole_tree or is_inside(path, projects_dir())):
            found.setdefault(own, set()).add(own)
        elif folder := _folder_around(path, own):
            found.setdefault(folder, set()).add(real)
    return found


def _expanded(path: str, whole_tree: bool) -> list[tuple[str, bool]]:
    """A wildcard above a memory folder hides it. Elsewhere, expanding one would only cost time."""
    if "*" not in path or not is_inside(path, projects_dir()):
        return [(path, whole_tree)]
    import glob

    return [(match, whole_tree) for match in glob.glob(path) or [path]]


def _memory_folder(path: str, own: str) -> str | None:
    for folder in lineage(path):
        ours = os.path.isfile(os.path.join(folder, ".lock", "owner.json"))
        if same_file(folder, own) or is_standard_memory_dir(folder) or (ours and _has_holder(folder)):
            return folder
    return None


def _has_holder(folder: str) -> bool:
    """Other programs have `.lock` folders too. Only a record of ours marks a memory folder."""
    from memkeeper.lock.record import Holder, read_lock

    lock = read_lock(folder)
    return bool(lock and lock.holder != Holder())
