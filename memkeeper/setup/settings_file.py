"""Merge our hooks into a settings file, or take them out, and change nothing else."""

import json
import os
import stat
import time
from collections.abc import Iterator

from memkeeper import state
from memkeeper.errors import MemkeeperError
from memkeeper.setup import json_edit
from memkeeper.setup.hook_entries import hook_name
from memkeeper.setup.wiring import Json

_LEFT = "It was left as it is. Correct it, then try again."


def read(path: str) -> str:
    """The file's text, once it is known to have a shape that we can edit."""
    try:
        with open(path, "rb") as file:
            text = file.read().decode()
        hooks = parse(text).get("hooks", {})
    except FileNotFoundError:
        return ""
    except UnicodeDecodeError:
        raise MemkeeperError(f"{path} is not UTF-8.", _LEFT) from None
    except (ValueError, RecursionError) as error:
        raise MemkeeperError(f"{path} is not valid: {_cause(error)}. Claude Code ignores it too.", _LEFT) from None
    if not isinstance(hooks, dict) or not all(isinstance(groups, list) for groups in hooks.values()):
        raise MemkeeperError(f'In {path}, "hooks" is not an object with a list for each event.', _LEFT)
    return text


def parse(text: str) -> Json:
    settings = json.loads(text.removeprefix("\ufeff").rstrip() or "{}")
    if not isinstance(settings, dict):
        raise ValueError("it is not a JSON object")
    return settings


def _cause(error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :]
    trailing = (before.endswith(",") and after.startswith(("}", "]"))) or "trailing comma" in error.msg
    what = "a comment" if after.startswith(("//", "/*")) else "a trailing comma" if trailing else error.msg
    return f"{what} at line {error.lineno}, column {error.colno}"


def handlers(settings: Json) -> Iterator[tuple[str, int, int, Json]]:
    """Every handler, with its event, its group's place and its own."""
    for event, groups in settings.get("hooks", {}).items():
        for place, group in enumerate(groups):
            if isinstance(group, dict) and isinstance(group.get("hooks"), list):
                yield from ((event, place, n, h) for n, h in enumerate(group["hooks"]) if isinstance(h, dict))


def our_hooks(settings: Json) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = {}
    for event, place, _, handler in handlers(settings):
        if hook_name(handler):
            found.setdefault(event, []).append({**settings["hooks"][event][place], "hooks": [handler]})
    return found


def without_ours(text: str) -> str:
    """A group, an event or `hooks` itself goes too when ours was all that it held."""
    while ours := [found[:3] for found in handlers(parse(text)) if hook_name(found[3])]:
        hooks, (event, group, number) = parse(text)["hooks"], ours[-1]
        route: json_edit.Route = ["hooks", event, group, "hooks", number]
        for siblings, depth in ((hooks[event][group]["hooks"], 3), (hooks[event], 2), (hooks, 1)):
            if len(siblings) > 1:
                break
            route = route[:depth]
        text = json_edit.remove(text, route)
    return text


def with_ours(text: str, wanted: dict[str, list[Json]]) -> str:
    if our_hooks(parse(text)) == wanted:
        return text
    text = without_ours(text) if "{" in text else "{}\n"
    if "hooks" not in parse(text):
        return json_edit.append(text, [], "hooks", wanted)
    for event, groups in wanted.items():
        if event not in parse(text)["hooks"]:
            text = json_edit.append(text, ["hooks"], event, groups)
            continue
        for group in groups:
            text = json_edit.append(text, ["hooks", event], None, group)
    return text


def write(path: str, text: str) -> str:
    """Replace the file that the path leads to, so that a symlink stays one. Return the backup's path."""
    target, mode, backup = os.path.realpath(path), 0o644, ""
    if os.path.exists(target):
        mode = stat.S_IMODE(os.stat(target).st_mode)
        if not os.access(target, os.W_OK):
            raise MemkeeperError(f"{target} is read-only.", _LEFT)
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        backup = state.state_path("backups", f"{os.path.basename(path)}.{stamp}")
        with open(target, "rb") as file:
            state.write_atomically(backup, file.read())
    os.makedirs(os.path.dirname(target), exist_ok=True)
    state.write_atomically(target, text.encode(), mode)
    return backup
