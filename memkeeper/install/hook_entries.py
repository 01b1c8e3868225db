"""The entries that start our hooks: in settings.json, and in the plugin's hook file."""

import json
import os
from collections.abc import Iterable

from memkeeper.core.command_line import python_command
from memkeeper.install.wiring import HOOKS, Hook, Json, as_settings, rows_for

# The same on every machine and in every scope, so it can be committed, and the client runs it only once.
_LAUNCHER = '"${CLAUDE_CONFIG_DIR:-$HOME/.claude}/memkeeper/bin/memkeeper-hook"'
# Without braces the shell expands these. With them the client would paste the path into the command.
_PLUGIN_LAUNCHER = '"$CLAUDE_PLUGIN_DATA/memkeeper-hook"'
_PLUGIN_PREPARATION = 'sh "$CLAUDE_PLUGIN_ROOT/.claude-plugin/prepare.sh" || true'
_PREPARE = Hook("prepare", "SessionStart", "", 20)
# When nothing can start, one hook tells the person.
_MESSENGER = "lint"
_BROKEN = (
    "memkeeper cannot start, so memory is not being checked or guarded. "
    "To repair it, run python3 install.py in a memkeeper checkout, or memkeeper install."
)


def wanted_hooks(scope: str, folders: Iterable[str] = ()) -> dict[str, list[Json]]:
    """`folders` are memory folders that settings have moved, which may need rows of their own."""
    rows = [*HOOKS, *rows_for(folders)]
    if os.name == "nt" and scope != "project":  # there may be no sh
        return as_settings(rows, _windows_invocation)
    return as_settings(rows, _shell_invocation)


def plugin_hooks() -> dict[str, list[Json]]:
    return as_settings([_PREPARE, *HOOKS], _plugin_invocation)


def _shell_invocation(name: str) -> Json:
    # Exit status 2 would block the tool call, so no failure may show.
    otherwise = "true"
    if name == _MESSENGER:
        otherwise = f"echo '{json.dumps({'systemMessage': _BROKEN})}'"
    return {"command": f"{_LAUNCHER} {name} 2>/dev/null || {otherwise}"}


def _plugin_invocation(name: str) -> Json:
    if name == _PREPARE.name:
        return {"command": _PLUGIN_PREPARATION}
    return {"command": f"{_PLUGIN_LAUNCHER} {name} 2>/dev/null || true"}


def _windows_invocation(name: str) -> Json:
    python, *arguments = python_command(f"memkeeper.hooks.{name}")
    if name != _MESSENGER:
        return {"command": python, "args": arguments}
    # cmd is always there to speak for a Python that is gone. The client would escape the quotes of a JSON reply
    # in a way that cmd does not undo, so the message goes out as an error, which a session start shows.
    complaint = ["(", "echo", *_BROKEN.split(), "1>&2", "&", "exit", "1", ")"]
    # With the bracket first, cmd does not strip the quotes from a path that has them.
    line = ["(", _for_cmd(python), *arguments, ")", "&", "if", "errorlevel", "1", *complaint]
    return {"command": os.environ.get("COMSPEC", r"C:\Windows\System32\cmd.exe"), "args": ["/d", "/c", *line]}


def _for_cmd(path: str) -> str:
    """The client quotes only an argument with a space in it. Windows drops the detour that gives it one."""
    if " " in path or not any(special in path for special in "&^(),;=!"):
        return path
    folder, name = os.path.split(path)
    return os.path.join(folder, "in quotes", os.pardir, name)
