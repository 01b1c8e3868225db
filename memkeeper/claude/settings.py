"""Where the client's settings live, and what they say."""

import json
import os
import sys

TYPE_CHECKING = False  # the guard cannot afford to import typing
if TYPE_CHECKING:
    from typing import Any


def config_dir() -> str:
    return os.path.abspath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def managed_dir() -> str:
    places = {"darwin": "/Library/Application Support/ClaudeCode", "win32": r"C:\Program Files\ClaudeCode"}
    return places.get(sys.platform, "/etc/claude-code")


def settings_file(scope: str, project: str) -> str:
    if scope == "user":
        return os.path.join(config_dir(), "settings.json")
    return os.path.join(project, ".claude", "settings.local.json" if scope == "local" else "settings.json")


def settings_files(launch: str, root: str) -> list[str]:
    """The files a session reads, strongest first. From a subfolder, only the root's local file counts."""
    files = [
        os.path.join(managed_dir(), "managed-settings.json"),
        settings_file("local", root),
        settings_file("local", launch),
        settings_file("project", launch),
        settings_file("user", launch),
    ]
    return list(dict.fromkeys(files))


def read_settings(launch: str, root: str) -> "list[dict[str, Any]]":
    """The content of each settings file. Like the client, pass over one that does not parse."""
    found = []
    for path in settings_files(launch, root):
        try:
            with open(path, "rb") as file:
                found.append(json.load(file))
        except (OSError, ValueError, RecursionError):
            continue
    return [settings for settings in found if isinstance(settings, dict)]


def setting(scopes: "list[dict[str, Any]]", key: str) -> object:
    return next((scope[key] for scope in scopes if key in scope), None)


def client_state_file() -> str:
    """The client's own record of projects and approvals."""
    return os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~"), ".claude.json")
