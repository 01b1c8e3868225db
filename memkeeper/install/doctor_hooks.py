"""Whether each row of the wiring is installed, by the settings or by the plugin, and passes its trial."""

import os
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.claude import sandbox
from memkeeper.claude.folders import checkout_root, memory_dir, project_root
from memkeeper.claude.settings import load, managed_files, own_files, settings_path
from memkeeper.install import plugin
from memkeeper.install.diagnosis import REINSTALL, Diagnosis
from memkeeper.install.hook_entries import plugin_hooks
from memkeeper.install.our_hooks import hook_name
from memkeeper.install.settings_file import our_hooks
from memkeeper.install.trial import try_hook
from memkeeper.install.wiring import HOOKS, Hook, Json, rows_for

_REBUILD = "Start a session: the plugin builds its environment in the background."


class _Row(NamedTuple):
    """What tells one row of the wiring from another."""

    name: str
    event: str
    condition: str

    @property
    def occasion(self) -> str:
        if self.condition:
            return f"{self.event} for {self.condition}"
        return self.event


class _Entry(NamedTuple):
    matcher: object
    handler: Json
    remedy: str


def diagnose_hooks(launch: str) -> Iterator[Diagnosis]:
    # A file that the client ignores counts here too: its fault is reported with the settings.
    entries = _in_files([*managed_files(), *own_files(launch, project_root(launch))])
    plugin_id = plugin.enabled(launch)
    if plugin_id:
        data = plugin.data_dir(plugin_id)
        yield from _plugin_build(data)
        if entries:
            message = "The hooks are in the settings as well as in the plugin. Each acts once, from the settings."
            yield Diagnosis("note", message, "To keep only the plugin, run `memkeeper uninstall`.")
        if os.path.exists(os.path.join(data, plugin.LAUNCHER)):
            entries |= _left_to_plugin(data, entries)
        elif not entries:
            return
    if not entries and _in_files([settings_path("project", checkout_root(launch))]):
        message = "The hooks are in the project's settings, which a session started in a subfolder does not read."
        yield Diagnosis("fault", message, "Start at the project's root, or run `memkeeper install`.")
        return
    yield from _rows(entries)
    yield from _custom_folder(memory_dir(launch), entries)


def _plugin_build(data: str) -> Iterator[Diagnosis]:
    log = os.path.join(data, plugin.FAILURE)
    if os.path.exists(log):
        yield Diagnosis("fault", "The plugin's last build failed.", f"The details are in {log}")
    elif not os.path.exists(os.path.join(data, plugin.LAUNCHER)):
        yield Diagnosis("note", "The plugin's environment is not built yet.", _REBUILD)


def _in_files(paths: list[str]) -> dict[_Row, _Entry]:
    found: dict[_Row, _Entry] = {}
    for path in paths:
        found |= _entries(load(path), REINSTALL)
    return found


def _entries(settings: Json, remedy: str) -> dict[_Row, _Entry]:
    found = {}
    for event, groups in our_hooks(settings).items():
        for group in groups:
            handler = group["hooks"][0]
            row = _Row(hook_name(handler), event, str(handler.get("if", "")))
            found[row] = _Entry(group.get("matcher", ""), handler, remedy)
    return found


def _left_to_plugin(data: str, in_settings: dict[_Row, _Entry]) -> dict[_Row, _Entry]:
    """The plugin's entries that do not stand down, with the variable that the client would give them."""
    taken = {row.name for row in in_settings}
    found = {}
    for row, entry in _entries({"hooks": plugin_hooks()}, _REBUILD).items():
        if row.name not in taken:
            command = f"CLAUDE_PLUGIN_DATA={shlex.quote(data)}; {entry.handler['command']}"
            found[row] = entry._replace(handler={**entry.handler, "command": command})
    return found


def _rows(entries: dict[_Row, _Entry]) -> Iterator[Diagnosis]:
    trials = _Trials()
    for hook in HOOKS:
        row = _Row(hook.name, hook.event, hook.condition)
        if row in entries:
            yield _installed_row(hook, row, entries[row], trials)
        else:
            yield Diagnosis("fault", f"The {row.name} hook is not installed for {row.occasion}.", REINSTALL)
    if entries and sandbox.is_inside():
        message = "The hooks were not tried. They run outside the sandbox, and this ran inside it."
        yield Diagnosis("note", message, "To try them, run `memkeeper doctor` in a terminal.")


def _custom_folder(folder: str, entries: dict[_Row, _Entry]) -> Iterator[Diagnosis]:
    missing = [hook for hook in rows_for([folder]) if _Row(hook.name, hook.event, hook.condition) not in entries]
    if missing and any(row.name == "read" for row in entries):
        message = f"The read hook does not cover {folder}, so Claude is told nothing when it reads a stale memory."
        yield Diagnosis("fault", message, "Run `memkeeper install` in this project.")


def _installed_row(hook: Hook, row: _Row, entry: _Entry, trials: "_Trials") -> Diagnosis:
    if entry.matcher not in (hook.matcher, "", "*"):
        message = f"The {row.name} hook misses some calls, as its matcher is {entry.matcher}."
        return Diagnosis("fault", message, entry.remedy)
    if sandbox.is_inside():
        return Diagnosis("ok", f"The {row.name} hook is installed for {row.occasion}.")
    fault = trials.fault(entry.handler)
    if fault:
        return Diagnosis("fault", f"The {row.name} hook fails on {row.occasion}: {fault}", entry.remedy)
    return Diagnosis("ok", f"The {row.name} hook runs on {row.occasion}.")


class _Trials:
    """Several rows share a command, and one trial serves them all."""

    def __init__(self) -> None:
        self._faults: dict[str, str] = {}

    def fault(self, handler: Json) -> str:
        command = repr((handler.get("command"), handler.get("args")))
        if command not in self._faults:
            self._faults[command] = try_hook(handler)
        return self._faults[command]
