"""The one table of memkeeper's hooks. The installer, `doctor` and the sample settings all read it."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

Json = dict[str, Any]


class Hook(NamedTuple):
    name: str  # its script in hooks/
    event: str
    matcher: str
    timeout: int  # seconds
    condition: str = ""  # the client's `if` rule: for any other call, no process is started


HOOKS = [
    Hook("lint", "SessionStart", "", 20),
    Hook("handoff", "SessionStart", "startup|clear", 10),
    Hook("guard", "PreToolUse", "Write|Edit|MultiEdit|NotebookEdit|Bash|PowerShell", 10),
    Hook("checkpoint", "SessionStart", "", 30),
    Hook("checkpoint", "Stop", "", 30),
    Hook("checkpoint", "SessionEnd", "", 10),
]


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
