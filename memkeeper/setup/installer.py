"""Install and uninstall. Both yield what to tell the person as they go."""

import os
from collections.abc import Iterator

from memkeeper import state
from memkeeper.claude.folders import checkout_root, project_root
from memkeeper.claude.settings import settings_file as settings_path
from memkeeper.errors import MemkeeperError
from memkeeper.setup import launchers, schedule, settings_file, skills
from memkeeper.setup.hook_entries import hook_name, wanted_hooks
from memkeeper.setup.trial import try_hook
from memkeeper.text.diffs import unified_diff

SCOPES = ("user", "project", "local")
_RECORD = "installs.json"


def scope_file(scope: str, launch: str) -> str:
    # The main checkout's local settings reach its subfolders and worktrees too.
    main = project_root(launch)
    shared = scope == "local" and os.path.exists(os.path.join(main, ".git"))
    return settings_path(scope, main if shared else checkout_root(launch))


def _installed() -> dict[str, str]:
    """Each settings file that this user installed into, with its scope."""
    return dict(state.read_record(state.state_path(_RECORD)).get("files", {}))


def _save(path: str, before: str, after: str, dry_run: bool) -> Iterator[str]:
    if before != after and dry_run:
        yield unified_diff(path, before or None, after).rstrip("\n")
    elif before != after and (backup := settings_file.write(path, after)):
        yield f"Backup of {os.path.basename(path)}: {backup}"


def install(scope: str, launch: str, dry_run: bool) -> Iterator[str]:
    path, wanted = scope_file(scope, launch), wanted_hooks(scope)
    settings_file.read(path)  # refuse before anything is changed
    if not dry_run:
        launchers.write_launchers()
        handlers = {hook_name(found[3]): found[3] for found in settings_file.handlers({"hooks": wanted})}
        for name, handler in handlers.items():
            if fault := try_hook(handler):
                raise MemkeeperError(f"The {name} hook does not work here: {fault}", f"{path} was not changed.")
        state.write_record(state.state_path(_RECORD), {"files": {**_installed(), path: scope}})
    before = settings_file.read(path)
    after = settings_file.with_ours(before, wanted)
    yield from _save(path, before, after, dry_run)
    if not dry_run:
        yield f"Installed the hooks in {path}" if before != after else f"The hooks in {path} are up to date."
    yield from skills.install_skills(skills.skills_dir(scope, path), dry_run)
    yield from ["Dry run: nothing was changed."] if dry_run else launchers.put_within_reach()


def uninstall(scope: str | None, launch: str, dry_run: bool) -> Iterator[str]:
    """With no scope, from everywhere that this user installed, but for other projects' committed settings."""
    installed = _installed()
    committed = {p for p, kind in installed.items() if kind == "project" and p != scope_file("project", launch)}
    everywhere = {} if scope else {path: kind for path, kind in installed.items() if path not in committed}
    chosen = {scope_file(scope or "user", launch): scope or "user", **everywhere}
    remaining = {path: kind for path, kind in installed.items() if scope and path not in chosen}
    for path in () if scope else sorted(committed):
        yield f"Left {path}, which a team may share. To remove it, run this there with --scope project."
    for path, before in [(path, settings_file.read(path)) for path in chosen]:
        after = settings_file.without_ours(before)
        yield from _save(path, before, after, dry_run)
        if not dry_run:
            yield (f"Removed the hooks from {path}" if before != after else f"There are no memkeeper hooks in {path}")
    in_use = {skills.skills_dir(kind, path) for path, kind in remaining.items()}
    for folder in sorted({skills.skills_dir(kind, path) for path, kind in chosen.items()} - in_use):
        yield from skills.remove_skills(folder, dry_run)
    if not remaining:
        yield from schedule.remove(dry_run)
        yield f"{'Would remove' if dry_run else 'Removing'} the memkeeper command and its private environment."
    if dry_run:
        yield "Dry run: nothing was changed."
        return
    if installed:
        state.write_record(state.state_path(_RECORD), {"files": remaining})
    if not remaining:
        launchers.remove_runtime()
    yield f"Your memories are untouched. Their history stays in {state.state_path()}"
