"""Merge our hooks into a settings file, or take them out, and change nothing else."""

import json
import os
import stat
import time

from memkeeper.claude.sandbox import EXCLUSION
from memkeeper.claude.settings import mistakes, setting
from memkeeper.core import state, utf8
from memkeeper.core.errors import MemkeeperError
from memkeeper.install import json_edit
from memkeeper.install.our_hooks import handlers, hook_name
from memkeeper.install.wiring import Json

_LEFT = "It was left as it is. Correct it, then try again."
KEPT_BACKUPS = 20


def read(path: str) -> str:
    """The file's text, or nothing if there is no such file. One that is no JSON object is refused."""
    try:
        text = utf8.read(path)
        parse(text)
    except FileNotFoundError:
        return ""
    except (ValueError, RecursionError) as error:
        raise MemkeeperError(f"{path} is not valid: {_cause(error)}. Claude Code ignores it too.", _LEFT) from None
    return text


def parse(text: str) -> Json:
    settings = json.loads(text.rstrip() or "{}")
    if not isinstance(settings, dict):
        raise ValueError("it is not a JSON object")
    return settings


def _cause(error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return str(error)
    before = error.doc[: error.pos].rstrip()
    after = error.doc[error.pos :]
    if after.startswith(("//", "/*")):
        what = "a comment"
    elif "trailing comma" in error.msg or (before.endswith(",") and after.startswith(("}", "]"))):
        what = "a trailing comma"
    else:
        what = error.msg
    return f"{what} at line {error.lineno}, column {error.colno}"


def our_hooks(settings: Json) -> dict[str, list[Json]]:
    """By event, each of our handlers in a group of its own."""
    found: dict[str, list[Json]] = {}
    for event, group_place, _, handler in handlers(settings):
        if hook_name(handler):
            group = settings["hooks"][event][group_place]
            found.setdefault(event, []).append({**group, "hooks": [handler]})
    return found


def without_ours(text: str) -> str:
    """Take out our handlers. A group, an event or `hooks` itself is removed too if that leaves it empty."""
    # From the last to the first, so that a removal moves none of those still to go.
    for event, group_place, place, handler in reversed(list(handlers(parse(text)))):
        if not hook_name(handler):
            continue
        hooks = parse(text)["hooks"]
        route: json_edit.Route
        if len(hooks[event][group_place]["hooks"]) > 1:
            route = ["hooks", event, group_place, "hooks", place]
        elif len(hooks[event]) > 1:
            route = ["hooks", event, group_place]
        elif len(hooks) > 1:
            route = ["hooks", event]
        else:
            route = ["hooks"]
        text = json_edit.remove(text, route)
    return text


def with_ours(text: str, wanted: dict[str, list[Json]]) -> str:
    if our_hooks(parse(text)) == wanted:
        return text
    hooks = parse(text).get("hooks", {})
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in wanted):
        raise MemkeeperError('In the settings, "hooks" is not an object with a list for each event.', _LEFT)
    if "{" not in text:
        text = "{}\n"
    text = without_ours(text)
    if "hooks" not in parse(text):
        return json_edit.append(text, [], "hooks", wanted)
    for event, groups in wanted.items():
        if event not in parse(text)["hooks"]:
            text = json_edit.append(text, ["hooks"], event, groups)
            continue
        for group in groups:
            text = json_edit.append(text, ["hooks", event], None, group)
    return text


def with_exclusion(text: str) -> str:
    """Let our command out of the sandbox. The text is a JSON object."""
    settings = parse(text)
    if "sandbox" not in settings:
        return json_edit.append(text, [], "sandbox", {"excludedCommands": [EXCLUSION]})
    if mistakes({"sandbox": settings["sandbox"]}):
        raise MemkeeperError('In the settings, "sandbox" has a value of the wrong type.', _LEFT)
    if "excludedCommands" not in settings["sandbox"]:
        return json_edit.append(text, ["sandbox"], "excludedCommands", [EXCLUSION])
    if EXCLUSION in settings["sandbox"]["excludedCommands"]:
        return text
    return json_edit.append(text, ["sandbox", "excludedCommands"], None, EXCLUSION)


def without_exclusion(text: str) -> str:
    """Take out our exclusion. The list, and `sandbox` itself, are removed too if that leaves them empty."""
    settings = parse(text)
    excluded = setting([settings], "sandbox.excludedCommands")
    if not isinstance(excluded, list) or EXCLUSION not in excluded:
        return text
    if len(excluded) > 1:
        return json_edit.remove(text, ["sandbox", "excludedCommands", excluded.index(EXCLUSION)])
    if len(settings["sandbox"]) > 1:
        return json_edit.remove(text, ["sandbox", "excludedCommands"])
    return json_edit.remove(text, ["sandbox"])


def write(path: str, text: str) -> str:
    """Replace the file that the path leads to, so that a symlink stays one. Return the backup's path."""
    target = os.path.realpath(path)
    mode = 0o644
    backup = ""
    old = b""
    if os.path.exists(target):
        mode = stat.S_IMODE(os.stat(target).st_mode)
        if not os.access(target, os.W_OK):
            raise MemkeeperError(f"{target} is read-only.", _LEFT)
        stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        backup = state.state_path("backups", f"{os.path.basename(path)}.{stamp}")
        with open(target, "rb") as file:
            old = file.read()
        state.write_atomically(backup, old)
        _drop_old_backups(os.path.basename(path))
    os.makedirs(os.path.dirname(target), exist_ok=True)
    state.write_atomically(target, utf8.encode(text, like=old), mode)
    return backup


def _drop_old_backups(name: str) -> None:
    """The first stays too, as it has the settings from before memkeeper."""
    folder = state.state_path("backups")
    backups = [entry.path for entry in os.scandir(folder) if entry.name.rpartition(".")[0] == name]
    for path in sorted(backups, key=os.path.getmtime)[1:-KEPT_BACKUPS]:
        state.remove(path)
