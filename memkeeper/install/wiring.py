"""The one table of memkeeper's hooks. The installer, `doctor` and the sample settings all read it."""

import os
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Json = dict[str, Any]


class Hook(NamedTuple):
    name: str  # its script in hooks/
    event: str
    matcher: str
    timeout: int  # seconds
    condition: str = ""  # the client's `if` rule: for any other call, no process is started


_USUAL_FOLDERS = "//**/*memory*"  # auto memory and the subagents' own. Two slashes start an absolute path


def _condition(tool: str, folder: str) -> str:
    return f"{tool}({folder}/**)"


HOOKS = [
    Hook("lint", "SessionStart", "", 20),
    Hook("handoff", "SessionStart", "startup|clear", 10),
    Hook("guard", "PreToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell", 10),
    Hook("read", "PostToolUse", "Read", 10, _condition("Read", _USUAL_FOLDERS)),
    Hook("save", "PostToolUse", "Write", 10, _condition("Write", _USUAL_FOLDERS)),
    Hook("save", "PostToolUse", "Edit", 10, _condition("Edit", _USUAL_FOLDERS)),
    # With no condition: it would take three, and a loop or a heredoc fires them all.
    Hook("outdated", "PostToolUse", "Bash|PowerShell", 10),
    Hook("outdated", "PostToolUseFailure", "Bash|PowerShell", 10),  # `git mv a b && npm test` may fail after the move
    Hook("checkpoint", "SessionStart", "", 30),
    Hook("checkpoint", "Stop", "", 30),
    Hook("checkpoint", "SessionEnd", "", 10),
]


# What is missed without each of the hooks that release 0.1.0 did not install.
PURPOSES = {
    "read": "warns Claude when it reads a stale memory",
    "save": "checks a memory as it is saved",
    "outdated": "names the memories that a commit outdates",
}


def rows_for(folders: Iterable[str]) -> list[Hook]:
    """The rows to add for memory folders that the usual condition does not match. The client ignores case there."""
    rows = []
    for folder in folders:
        if "memory" not in folder.lower():
            pattern = _as_pattern(folder)
            rows += [hook._replace(condition=_condition(hook.matcher, pattern)) for hook in HOOKS if hook.condition]
    return list(dict.fromkeys(rows))


def _as_pattern(folder: str) -> str:
    """Brackets and their like mean something in a rule, so a wildcard stands in for each. The hook checks the path."""
    home = os.path.join(os.path.expanduser("~"), "")
    if folder.startswith(home):  # the same for everyone who shares the settings
        start, rest = "~/", folder.removeprefix(home)
    else:
        start, rest = "/", re.sub(r"^([A-Za-z]):", lambda drive: f"/{drive[1].lower()}", folder)
    return start + re.sub(r"[^\w/. -]+", "*", rest.replace(os.sep, "/"))


def as_settings(hooks: Iterable[Hook], invocation: Callable[[str], Json]) -> dict[str, list[Json]]:
    """The value of `hooks` in a settings file. `invocation` says how to start the hook of a given name."""
    groups_by_event: dict[str, list[Json]] = {}
    for hook in hooks:
        handler = {"type": "command", **invocation(hook.name), "timeout": hook.timeout}
        if hook.condition:
            handler["if"] = hook.condition
        group: Json = {}
        if hook.matcher:
            group["matcher"] = hook.matcher
        group["hooks"] = [handler]
        groups_by_event.setdefault(hook.event, []).append(group)
    return groups_by_event
