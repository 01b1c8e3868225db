"""Tell our hooks from other people's in the settings."""

import re

TYPE_CHECKING = False  # the plugin comes through here before every tool call, and cannot afford to import typing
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
            _, _, after_mark = line.partition(mark)
            return re.split(r"\W", after_mark)[0]
    return ""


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
