"""Install and uninstall. Both yield what to tell the person as they go."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memkeeper.claude.folders import checkout_root, memory_dir, project_root
from memkeeper.claude.projects import all_memory_dirs
from memkeeper.claude.settings import settings_path
from memkeeper.core import state
from memkeeper.core.diffs import unified_diff
from memkeeper.core.errors import MemkeeperError
from memkeeper.install import launchers, plugin, settings_file, skills
from memkeeper.install.hook_entries import wanted_hooks
from memkeeper.install.our_hooks import handlers, hook_name
from memkeeper.install.trial import try_hook
from memkeeper.install.wiring import Json
from memkeeper.schedule import scheduling

SCOPES = ("user", "project", "local")
RECORD = "installs.json"
_DRY_RUN = "Dry run: nothing was changed."


class Installs(NamedTuple):
    files: dict[str, str]  # each settings file that this user installed into, with its scope
    outside_sandbox: list[str]  # those of them in which we, and not their owner, wrote the sandbox exclusion


def read_installs() -> Installs:
    record = state.read_record(state.state_path(RECORD))
    return Installs(dict(record.get("files", {})), list(record.get("outside_sandbox", [])))


def _write_installs(installs: Installs) -> None:
    state.write_record(state.state_path(RECORD), installs._asdict())


def scope_file(scope: str, launch: str) -> str:
    # The main checkout's local settings reach its subfolders and worktrees too.
    main = project_root(launch)
    if scope == "local" and os.path.exists(os.path.join(main, ".git")):
        return settings_path(scope, main)
    return settings_path(scope, checkout_root(launch))


def _memory_folders(scope: str, launch: str) -> list[str]:
    """The folders that hooks in this scope have to cover. The user's settings serve every project."""
    others = all_memory_dirs() if scope == "user" else {}
    return sorted({memory_dir(launch), *others})


def install(scope: str, launch: str, dry_run: bool, outside_sandbox: bool = False) -> Iterator[str]:
    path = scope_file(scope, launch)
    wanted = wanted_hooks(scope, _memory_folders(scope, launch))
    settings_file.with_ours(settings_file.read(path), wanted)  # refuse before anything is changed
    if not dry_run:
        launchers.write_launchers()
        _try_hooks(wanted, path)

    before = settings_file.read(path)
    with_hooks = settings_file.with_ours(before, wanted)
    after = settings_file.with_exclusion(with_hooks) if outside_sandbox else with_hooks
    if dry_run:
        yield from _preview(path, before, after)
        yield from skills.install_skills(skills.skills_dir(scope, path), dry_run)
        yield _DRY_RUN
        return

    installs = read_installs()
    installs.files[path] = scope
    if after != with_hooks and path not in installs.outside_sandbox:
        installs.outside_sandbox.append(path)
    _write_installs(installs)
    yield from _save(path, before, after)
    if with_hooks == before:
        yield f"The hooks in {path} are up to date."
    else:
        yield f"Installed the hooks in {path}"
    if after != with_hooks:
        yield "Claude may now run memkeeper commands outside the sandbox."
    yield from skills.install_skills(skills.skills_dir(scope, path), dry_run)
    yield from launchers.add_shortcut()


def _try_hooks(wanted: dict[str, list[Json]], path: str) -> None:
    by_name = {hook_name(handler): handler for _, _, _, handler in handlers({"hooks": wanted})}
    for name, handler in by_name.items():
        fault = try_hook(handler)
        if fault:
            raise MemkeeperError(f"The {name} hook does not work here: {fault}", f"{path} was not changed.")


def uninstall(scope: str | None, launch: str, dry_run: bool) -> Iterator[str]:
    """With no scope, this covers every file that the user installed into, except other projects' shared settings."""
    installs = read_installs()
    chosen = {scope_file(scope or "user", launch): scope or "user"}
    remaining = {}
    for path, kind in installs.files.items():
        if path in chosen:
            continue
        if scope:
            remaining[path] = kind
        elif kind == "project" and path != scope_file("project", launch):
            yield f"Left {path}, which a team may share. To remove it, run this there with --scope project."
        else:
            chosen[path] = kind

    texts = {path: settings_file.read(path) for path in chosen}  # refuse before anything is changed
    for path, text in texts.items():
        yield from _remove_from(path, text, path in installs.outside_sandbox, dry_run)
    for folder in sorted(_skills_dirs(chosen) - _skills_dirs(remaining)):
        yield from skills.remove_skills(folder, dry_run)
    if not remaining:
        yield from scheduling.remove(dry_run)
        verb = "Would remove" if dry_run else "Removing"
        yield f"{verb} the memkeeper command and its private environment."
    if dry_run:
        yield _DRY_RUN
        return

    if installs.files:
        _write_installs(Installs(remaining, [path for path in installs.outside_sandbox if path not in chosen]))
    if not remaining:
        launchers.remove_runtime()
    yield f"Your memories are untouched. Their history stays in {state.state_path()}"
    plugin_id = plugin.enabled(launch)
    if plugin_id:
        yield f"The plugin is still on. To remove it: /plugin uninstall {plugin_id}"


def _skills_dirs(files: dict[str, str]) -> set[str]:
    return {skills.skills_dir(scope, path) for path, scope in files.items()}


def _remove_from(path: str, before: str, exclusion_is_ours: bool, dry_run: bool) -> Iterator[str]:
    after = settings_file.without_ours(before)
    if exclusion_is_ours:
        after = settings_file.without_exclusion(after)
    if dry_run:
        yield from _preview(path, before, after)
    elif after == before:
        yield f"There are no memkeeper hooks in {path}"
    else:
        yield from _save(path, before, after)
        yield f"Removed the hooks from {path}"


def _preview(path: str, before: str, after: str) -> Iterator[str]:
    if after != before:
        yield unified_diff(path, before or None, after).rstrip("\n")


def _save(path: str, before: str, after: str) -> Iterator[str]:
    if after == before:
        return
    backup = settings_file.write(path, after)
    if backup:
        yield f"Backup of {os.path.basename(path)}: {backup}"
