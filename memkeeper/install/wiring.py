"""The one table of memkeeper's hooks. The installer, `doctor` and the sample settings all read it."""

import os
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from memkeeper.claude.events import FILE_TOOLS, HARMLESS_TOOLS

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


def _every_tool_but(*tools: str) -> str:
    return f"^(?!(?:{'|'.join(tools)})$).*"


HOOKS = [
    Hook("lint", "SessionStart", "", 20),
    Hook("handoff", "SessionStart", "startup|clear", 10),
    Hook("prompt", "UserPromptSubmit", "", 10),
    Hook("guard", "PreToolUse", "", 15),
    Hook("read", "PostToolUse", "Read", 10, _condition("Read", _USUAL_FOLDERS)),
    # With no condition: any file may be a handoff, or the target of a memory that is a link.
    Hook("save", "PostToolUse", "|".join(FILE_TOOLS), 20),
    Hook("outdated", "PostToolUse", _every_tool_but(*FILE_TOOLS, *HARMLESS_TOOLS), 20),
    Hook("outdated", "PostToolUseFailure", _every_tool_but(*HARMLESS_TOOLS), 20),  # a call may fail after it wrote
    Hook("checkpoint", "SessionStart", "", 30),
    Hook("checkpoint", "Stop", "", 30),
    Hook("checkpoint", "SessionEnd", "", 10),
]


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
