"""Where the client's settings live, and what they say."""

import json
import os
import sys

from memkeeper.core.paths import config_dir

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from typing import Any

    Settings = dict[str, Any]

# Common keys that make the client ignore a whole file when they have another type. A test asks the client about each.
# Every other key is taken to be valid, and so is any key that has more than one form, such as `attribution`.
_KEY_TYPES: dict[str, type] = {
    "alwaysThinkingEnabled": bool,
    "apiKeyHelper": str,
    "autoMemoryDirectory": str,
    "autoMemoryEnabled": bool,
    "disableAllHooks": bool,
    "enabledPlugins": dict,
    "env": dict,
    "includeCoAuthoredBy": bool,
    "language": str,
    "model": str,
    "outputStyle": str,
    "permissions": dict,
    "permissions.additionalDirectories": list,
    "permissions.allow": list,
    "permissions.ask": list,
    "permissions.deny": list,
    "respectGitignore": bool,
    "sandbox": dict,
    "sandbox.enabled": bool,
    "sandbox.excludedCommands": list,
    "spinnerTipsEnabled": bool,
    "statusLine": dict,
    "verbose": bool,
}
_TYPE_NAMES = {bool: "true or false, without quotes", str: "a string", dict: "an object", list: "a list"}
# A malformed hook of any other event loses only itself.
_PERMISSION_EVENTS = ("PreToolUse", "PermissionRequest")
_HOOK_SHAPE = 'a list of groups with "hooks", where each hook has a "type", its "command", and a number for "timeout"'


def recorded_projects() -> "Settings":
    """The client's own record of each project's approvals, by the project's path."""
    path = os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~"), ".claude.json")
    projects = load(path).get("projects")
    return projects if isinstance(projects, dict) else {}


def managed_dir() -> str:
    places = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
    return places.get(sys.platform, "/etc/claude-code")


def settings_path(scope: str, project: str) -> str:
    if scope == "user":
        return os.path.join(config_dir(), "settings.json")
    if scope == "local":
        return os.path.join(project, ".claude", "settings.local.json")
    return os.path.join(project, ".claude", "settings.json")


def managed_files() -> list[str]:
    """An administrator's files, strongest first: the drop-ins from last to first, then the main file."""
    drop_in_dir = os.path.join(managed_dir(), "managed-settings.d")
    try:
        names = sorted(os.listdir(drop_in_dir), reverse=True)
    except OSError:
        names = []
    drop_ins = [os.path.join(drop_in_dir, name) for name in names if name.endswith(".json") and name[0] != "."]
    return [*drop_ins, os.path.join(managed_dir(), "managed-settings.json")]


def own_files(launch: str, root: str) -> list[str]:
    """The person's and the project's files, strongest first. From a subfolder, only the root's local file counts."""
    files = [
        settings_path("local", root),
        settings_path("local", launch),
        settings_path("project", launch),
        settings_path("user", launch),
    ]
    return list(dict.fromkeys(files))


def load(path: str) -> "Settings":
    """Like the client, take a file that does not parse as empty, and forgive a byte that is not UTF-8."""
    try:
        with open(path, "rb") as file:
            data = file.read()
        settings = json.loads(data.decode(json.detect_encoding(data), "replace"))
    except (OSError, ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}


def read_managed() -> "list[Settings]":
    return [load(path) for path in managed_files()]


def read_settings(launch: str, root: str) -> "list[Settings]":
    """What a session obeys, strongest first. One mistake voids a whole file, unless it is an administrator's."""
    own = [load(path) for path in own_files(launch, root)]
    return read_managed() + [settings for settings in own if settings and not mistakes(settings)]


def setting(scopes: "list[Settings]", key: str) -> object:
    """The strongest value of a key. A dot leads into an object, as in `sandbox.enabled`."""
    for settings in scopes:
        holder, name = _holder(settings, key)
        if name in holder:
            return holder[name]
    return None


def only_managed_hooks_run() -> bool:
    return setting(read_managed(), "allowManagedHooksOnly") is True


def mistakes(settings: "Settings") -> dict[str, str]:
    """Each key that makes the client ignore the file, with what its value has to be."""
    found = {}
    for key, wanted in _KEY_TYPES.items():
        holder, name = _holder(settings, key)
        if name in holder and not isinstance(holder[name], wanted):
            found[key] = _TYPE_NAMES[wanted]
    days = settings.get("cleanupPeriodDays", 1)
    if not _is_positive_number(days) or days % 1:
        found["cleanupPeriodDays"] = "a whole number from 1 up, without quotes"
    for event in _PERMISSION_EVENTS:
        hooks, _ = _holder(settings, f"hooks.{event}")
        groups = hooks.get(event) or []
        if not isinstance(groups, list) or not all(map(_is_sound_group, groups)):
            found[f"hooks.{event}"] = _HOOK_SHAPE
    return found


def _holder(settings: "Settings", key: str) -> "tuple[Settings, str]":
    """The object that would hold a key, and the key's name in it."""
    *outer_names, name = key.split(".")
    holder = settings
    for outer in outer_names:
        inner = holder.get(outer)
        holder = inner if isinstance(inner, dict) else {}
    return holder, name


def _is_sound_group(group: object) -> bool:
    if not isinstance(group, dict) or not isinstance(group.get("hooks"), list):
        return False
    return isinstance(group.get("matcher", ""), str) and all(map(_is_sound_handler, group["hooks"]))


def _is_sound_handler(handler: object) -> bool:
    if not isinstance(handler, dict) or "type" not in handler:
        return False
    if handler["type"] == "command" and not isinstance(handler.get("command"), str):
        return False
    return _is_positive_number(handler.get("timeout", 1))


def _is_positive_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and value > 0
