"""Tell our hooks from other people's in the settings, so that the plugin's copy of one can stand down.

The plugin comes through here before every tool call, so this imports only what the guard needs anyway.
"""

import os

from memkeeper.claude.folders import session_settings
from memkeeper.claude.settings import only_managed_hooks_run, read_managed
from memkeeper.hook import run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# What comes before the hook's name in the installer's command, the plugin's, and the one without a shell.
_MARKS = ('memkeeper/bin/memkeeper-hook" ', 'CLAUDE_PLUGIN_DATA/memkeeper-hook" ', "-m memkeeper.hooks.")


def hook_name(handler: object) -> str:
    """Which of our hooks a handler runs, if any. Its command is the mark: the client drops unknown keys."""
    if not isinstance(handler, dict):
        return ""
    words = [handler.get("command")]
    if isinstance(handler.get("args"), list):
        words += handler["args"]
    line = " ".join(map(str, words))
    for mark in _MARKS:
        if mark in line:
            return _leading_name(line.partition(mark)[2])
    return ""


def _leading_name(text: str) -> str:
    name = ""
    for character in text:
        if not (name + character).isidentifier():
            break
        name += character
    return name


def handlers(settings: "dict[str, Any]") -> "Iterator[tuple[str, int, int, dict[str, Any]]]":
    """Every handler, with its event, its group's place and its own. What has another shape is passed over."""
    hooks = settings.get("hooks")
    if not isinstance(hooks, dict):
        return
    for event, groups in hooks.items():
        for group_place, group in _objects_in(groups):
            for place, handler in _objects_in(group.get("hooks")):
                yield event, group_place, place, handler


def _objects_in(items: object) -> "list[tuple[int, dict[str, Any]]]":
    if not isinstance(items, list):
        return []
    return [(place, item) for place, item in enumerate(items) if isinstance(item, dict)]


def _hook_sources(launch: str) -> "list[dict[str, Any]]":
    """The settings whose hooks run in a session started there."""
    if only_managed_hooks_run():
        return read_managed()
    return session_settings(launch)


def run_for_plugin(name: str) -> None:
    """The client runs both copies of a hook. When the settings have one, the plugin's copy does nothing."""
    launch = os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()
    for settings in _hook_sources(launch):
        if any(hook_name(handler) == name for _, _, _, handler in handlers(settings)):
            run(lambda event: None)  # the client expects its payload to be read
            return
    __import__(f"memkeeper.hooks.{name}", fromlist=["main"]).main()
