"""The entries that memkeeper puts under `hooks` in settings.json."""

import json
import os
import re

from memkeeper.setup.wiring import HOOKS, Json, as_settings
from memkeeper.state.launcher import python_command

# The same on every machine and in every scope, so it can be committed, and the client runs it only once.
_LAUNCHER = '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/memkeeper/bin/memkeeper-hook"'
_BROKEN = (
    "memkeeper cannot start, so memory is not being checked or guarded. "
    "To repair it, run python3 install.py in a memkeeper checkout, or memkeeper install."
)
_OURS = re.compile(r"""(?:memkeeper/bin/memkeeper-hook" |-m memkeeper\.hooks\.)(\w+)""")


def wanted_hooks(scope: str) -> dict[str, list[Json]]:
    return as_settings(HOOKS, lambda name: _invocation(name, scope))


def _invocation(name: str, scope: str) -> Json:
    if os.name == "nt" and scope != "project":  # there may be no sh, so use no shell at all
        program, *arguments = python_command(f"memkeeper.hooks.{name}")
        return {"command": program, "args": arguments}
    # Exit status 2 would block the tool call, so no failure may show. One hook tells the person.
    otherwise = f"echo '{json.dumps({'systemMessage': _BROKEN})}'" if name == "lint" else "true"
    return {"command": f"{_LAUNCHER} {name} 2>/dev/null || {otherwise}"}


def hook_name(handler: object) -> str:
    """Which of our hooks a handler runs, if any. Its command is the mark: the client drops unknown keys."""
    if not isinstance(handler, dict):
        return ""
    arguments = handler["args"] if isinstance(handler.get("args"), list) else []
    match = _OURS.search(" ".join(map(str, [handler.get("command"), *arguments])))
    return match[1] if match else ""
