"""Decide on one tool call. This runs before every write, so a call that misses memory imports little."""

import os

from memkeeper.claude.events import Event, Reply
from memkeeper.lock.targets import CONTENT, MemoryFolders, Write, absolute

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from collections.abc import Callable

    Vetting = Callable[[Event, str], Reply | None]  # may refuse what a Write or Edit would put in that folder

_BUDGET_SECONDS = 4
_PATH_KEYS = {
    "Write": "file_path",
    "Edit": "file_path",
    "MultiEdit": "file_path",
    "NotebookEdit": "notebook_path",
}
_SHELLS = ("Bash", "PowerShell")


def check(event: Event, vet_save: "Vetting") -> Reply | None:
    """A denial, a notice or nothing. "Allow" would switch off the client's own permission prompts."""
    folders = MemoryFolders(event.launch)
    if not _may_touch_memory(event, folders):
        return None
    from memkeeper.claude.budget import OutOfTime, within

    try:
        return within(_BUDGET_SECONDS, lambda: _decide(event, folders, vet_save))
    except OutOfTime:
        return _skipped(f"checking it took more than {_BUDGET_SECONDS} seconds")


def memory_folder_of(path: str, launch: str) -> str | None:
    """The real path of the memory folder that an absolute path lies in, for a session started in `launch`."""
    return MemoryFolders(launch).around(path)


def written_by(event: Event) -> list[str]:
    """The absolute paths that a tool call plainly writes. A shell command's may hold wildcards."""
    writes, _ = _writes(event, MemoryFolders(event.launch))
    return [path for path, _ in writes]


def _may_touch_memory(event: Event, folders: MemoryFolders) -> bool:
    if event.text("tool_name") in _SHELLS:
        from memkeeper.lock.shell_screen import needs_parsing

        return needs_parsing(event.text("tool_input", "command"), event.cwd, folders)
    return bool(folders.touched_by(_file_writes(event)))


def _decide(event: Event, folders: MemoryFolders, vet_save: "Vetting") -> Reply | None:
    writes, why_unread = _writes(event, folders)
    for folder, paths in folders.touched_by(writes).items():
        if event.text("tool_name") in ("Write", "Edit") and (refusal := vet_save(event, folder)):
            return refusal
        from memkeeper.lock.admission import admit

        refusal = admit(event, folder, paths)
        if refusal:
            return refusal
    if why_unread:
        return _skipped(why_unread)
    return None


def _writes(event: Event, folders: MemoryFolders) -> tuple[list[Write], str]:
    """Also says why, if a part of a command was not read."""
    tool = event.text("tool_name")
    command = event.text("tool_input", "command")
    if tool == "Bash":
        from memkeeper.lock.shell import Bash

        return Bash(event.cwd, folders).read(command)
    if tool == "PowerShell":
        from memkeeper.lock.powershell import PowerShell

        return PowerShell(event.cwd, folders).read(command)
    return _file_writes(event), ""


def _file_writes(event: Event) -> list[Write]:
    key = _PATH_KEYS.get(event.text("tool_name"))
    if not key or not event.text("tool_input", key):
        return []
    path = os.path.expanduser(event.text("tool_input", key))
    return [(absolute(path, event.cwd), CONTENT)]


def _skipped(why: str) -> Reply:
    return {"systemMessage": f"memkeeper: a tool call went ahead without a full check of the memory lock: {why}."}
