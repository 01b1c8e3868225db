"""Find out whether the installed hooks really work, and say how to mend them."""

import os
import shutil
import time
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.claude.folders import accepted_dir, checkout_root, memory_dir, memory_is_on, project_root
from memkeeper.claude.settings import config_dir, read_settings, setting, settings_files
from memkeeper.claude.settings import settings_file as settings_path
from memkeeper.errors import MemkeeperError
from memkeeper.hook import ERROR_LOG
from memkeeper.setup import schedule, settings_file, skills
from memkeeper.setup.hook_entries import hook_name
from memkeeper.setup.trial import try_hook
from memkeeper.setup.wiring import HOOKS, Json
from memkeeper.state import state_path
from memkeeper.text import DAY, duration

_REINSTALL = "Run `python3 install.py` in a memkeeper checkout, or `memkeeper install`."


class Diagnosis(NamedTuple):
    status: str  # ok, note or fault
    message: str
    remedy: str = ""


def diagnose(launch: str) -> Iterator[Diagnosis]:
    yield from settings_faults(launch)
    yield from _hooks(launch)
    yield from _surroundings(launch)


def settings_faults(launch: str) -> Iterator[Diagnosis]:
    """What makes the client pass over our hooks, or over memory, without a word."""
    root = project_root(launch)
    for path in settings_files(launch, root):
        try:
            handlers = settings_file.handlers(settings_file.parse(settings_file.read(path)))
        except (MemkeeperError, OSError) as error:
            yield Diagnosis("fault", str(error), "Correct the file.")
            continue
        if any(event == "PreToolUse" and _is_malformed(handler) for event, _, _, handler in handlers):
            message = f"A PreToolUse handler in {path} is malformed, so Claude Code ignores the whole file."
            yield Diagnosis("fault", message, 'Each needs a "type" and its "command", and "timeout" is a number.')
    scopes = read_settings(launch, root)
    for key in ("disableAllHooks", "allowManagedHooksOnly"):
        if setting(scopes, key) is True:
            yield Diagnosis("fault", f"{key} is set, so these hooks do not run.", "Take it out of the settings.")
    if (chosen := setting(scopes, "autoMemoryDirectory")) and not accepted_dir(chosen):
        message = f"Claude Code ignores autoMemoryDirectory {chosen!r}, and uses its default folder."
        yield Diagnosis("note", message, "Give an absolute path, or one that starts with ~/.")
    if not memory_is_on(launch):
        remedy = "See autoMemoryEnabled in the settings, and CLAUDE_CODE_DISABLE_AUTO_MEMORY."
        yield Diagnosis("note", "Auto memory is switched off, so there is nothing to check.", remedy)


def _is_malformed(handler: Json) -> bool:
    no_command = handler.get("type") == "command" and not isinstance(handler.get("command"), str)
    return no_command or "type" not in handler or not isinstance(handler.get("timeout", 1), int | float)


def _installed(paths: list[str]) -> dict[tuple[str, str], Json]:
    found: dict[tuple[str, str], Json] = {}
    for path in paths:
        try:
            ours = settings_file.our_hooks(settings_file.parse(settings_file.read(path)))
        except (MemkeeperError, OSError):  # reported with the settings
            continue
        for event, groups in ours.items():
            found |= {(event, hook_name(group["hooks"][0])): group for group in groups}
    return found


def _hooks(launch: str) -> Iterator[Diagnosis]:
    installed = _installed(settings_files(launch, project_root(launch)))
    if not installed and _installed([settings_path("project", checkout_root(launch))]):
        message = "The hooks are in the project's settings, which a session started in a subfolder does not read."
        yield Diagnosis("fault", message, "Start at the project's root, or run `memkeeper install`.")
        return
    for name, event, matcher, _, _ in HOOKS:
        if (event, name) not in installed:
            yield Diagnosis("fault", f"The {name} hook is not installed for {event}.", _REINSTALL)
        elif installed[event, name].get("matcher", "") not in (matcher, "", "*"):
            yield Diagnosis("fault", f"The {name} hook's matcher has been changed from {matcher}.", _REINSTALL)
        elif fault := try_hook(installed[event, name]["hooks"][0]):
            yield Diagnosis("fault", f"The {name} hook fails on {event}: {fault}", _REINSTALL)
        else:
            yield Diagnosis("ok", f"The {name} hook runs on {event}.")


def _surroundings(launch: str) -> Iterator[Diagnosis]:
    folder, log = memory_dir(launch), state_path(ERROR_LOG)
    yield Diagnosis("ok", f"Memory folder: {folder}{'' if os.path.isdir(folder) else ' (not made yet)'}")
    homes = [os.path.join(base, "skills") for base in (config_dir(), os.path.join(checkout_root(launch), ".claude"))]
    for name in sorted(os.listdir(skills.SOURCE)):
        if not any(os.path.isfile(os.path.join(home, name, "SKILL.md")) for home in homes):
            yield Diagnosis("note", f"The /{name} skill is not installed.", _REINSTALL)
    if schedule.current() and not schedule.is_active():
        yield Diagnosis("fault", "The system's scheduler no longer has the job.", "Run `memkeeper schedule add`.")
    if not shutil.which("git"):
        yield Diagnosis("note", "git is not on PATH, so moved paths cannot be followed.", "Install git.")
    if os.path.isfile(log) and (age := time.time() - os.path.getmtime(log)) < 7 * DAY:
        yield Diagnosis("note", f"A hook hit an error {duration(age)} ago.", f"The details are in {log}")
