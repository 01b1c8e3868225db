"""Find the settings that silently switch off our hooks, or auto memory."""

from collections.abc import Iterator
from pathlib import Path

from memkeeper.claude import sandbox
from memkeeper.claude.folders import accepted_dir, memory_is_on, session_settings, session_settings_files
from memkeeper.claude.settings import (
    managed_dir,
    managed_files,
    mistakes,
    only_managed_hooks_run,
    read_managed,
    setting,
)
from memkeeper.core.errors import MemkeeperError
from memkeeper.install import plugin, settings_file
from memkeeper.install.diagnosis import Diagnosis


def diagnose_settings(launch: str) -> Iterator[Diagnosis]:
    for path in session_settings_files(launch):
        yield from _file(path)
    yield from _hook_switches(launch)
    yield from _memory_switches(launch)
    yield from _sandbox(launch)


def _file(path: str) -> Iterator[Diagnosis]:
    if Path(path).is_char_device():  # how the sandbox keeps a command from creating the file
        return
    try:
        settings = settings_file.parse(settings_file.read(path))
    except (MemkeeperError, OSError) as error:
        yield Diagnosis("fault", str(error), "Correct the file.")
        return
    if path in managed_files():  # there the client drops only the wrong key, and says so
        return
    for key, wanted in mistakes(settings).items():
        message = f"In {path}, {key} is malformed, so Claude Code ignores the whole file."
        yield Diagnosis("fault", message, f"It has to be {wanted}.")


def _hook_switches(launch: str) -> Iterator[Diagnosis]:
    if setting(session_settings(launch), "disableAllHooks") is True:
        yield Diagnosis("fault", "disableAllHooks is set, so these hooks do not run.", "Take it out of the settings.")
    if only_managed_hooks_run() and not _administrator_installed_us():
        message = f"allowManagedHooksOnly is set in {managed_dir()}, so these hooks do not run."
        yield Diagnosis("fault", message, "Ask the administrator to add the hooks, or to enable the plugin, there.")


def _administrator_installed_us() -> bool:
    managed = read_managed()
    return bool(plugin.enabled_in(managed)) or any(map(settings_file.our_hooks, managed))


def _memory_switches(launch: str) -> Iterator[Diagnosis]:
    chosen = setting(session_settings(launch), "autoMemoryDirectory")
    if chosen and not accepted_dir(chosen):
        message = f"Claude Code ignores autoMemoryDirectory {chosen!r}, and uses its default folder."
        yield Diagnosis("note", message, "Give an absolute path, or one that starts with ~/.")
    if not memory_is_on(launch):
        remedy = "See autoMemoryEnabled in the settings, and CLAUDE_CODE_DISABLE_AUTO_MEMORY."
        yield Diagnosis("note", "Auto memory is switched off, so there is nothing to check.", remedy)


def _sandbox(launch: str) -> Iterator[Diagnosis]:
    if not sandbox.is_on(launch) or sandbox.lets_us_out(launch):
        return
    message = "The sandbox is on. The hooks work, but a memkeeper command that Claude runs cannot change memory."
    remedy = f"To allow that, add {sandbox.SETTING} to your settings"
    if not plugin.enabled(launch):
        remedy += ", or run `memkeeper install --outside-sandbox`"
    yield Diagnosis("note", message, f"{remedy}.")
