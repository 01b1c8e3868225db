"""The instruction files that a session loads, in the client's order."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from memkeeper.claude.folders import checkout_root, project_root
from memkeeper.claude.imports import find_imports, is_importable, is_meant_as_file
from memkeeper.claude.rule_paths import rule_globs
from memkeeper.claude.settings import managed_dir, read_settings, recorded_projects, setting
from memkeeper.core import utf8
from memkeeper.core.paths import config_dir, is_inside, lineage

MAX_BYTES = 4 * 1024 * 1024
MAX_HOPS = 4
TOO_LARGE = "larger than 4 MiB"
SHADOWED = "a CLAUDE.md is loaded in its place"
UNAPPROVED = "outside the launch folder, and such imports are not approved"
LINKED_OUTSIDE = "a link that leads outside the launch folder, and imports from there are not approved"
EXCLUDED = "matched by claudeMdExcludes"
MISSING = "no such file"

_CLAUDE_FILES = ("CLAUDE.md", os.path.join(".claude", "CLAUDE.md"))
_AGENTS_FILES = ("AGENTS.md", os.path.join(".claude", "AGENTS.md"))
_LOCAL_FILE = "CLAUDE.local.md"
_RULES = os.path.join(".claude", "rules")
_MODE = "pluginConfigs.agents-md@builtin.options.instructionFiles"


class Import(NamedTuple):
    importer: str
    offset: int
    written: str
    hops: int


class Instruction(NamedTuple):
    path: str
    scope: str  # managed, user, ancestor, project or local
    text: str = ""
    skipped: str = ""  # why it does not load
    globs: tuple[str, ...] = ()  # a rule with `paths:` loads when Claude reads a matching file
    imported: Import | None = None
    is_rule: bool = False
    subfolder: str = ""  # a subfolder's instructions load when Claude reads a file in it


def instructions(launch: str) -> list[Instruction]:
    """Those that the client finds at the start of a session."""
    return list(_Loader(launch).at_start())


def is_excluded(launch: str, path: str) -> bool:
    """Whether `claudeMdExcludes` keeps a file from loading."""
    return _Loader(launch).is_excluded(path)


def nested_instructions(launch: str, paths: Iterable[str], at_start: list[Instruction]) -> list[Instruction]:
    """Those of the launch folder's subfolders. `paths` are the project's files, from the root of its checkout."""
    loader = _Loader(launch)
    loader.seen = {os.path.realpath(item.path) for item in at_start if not item.skipped}
    root = checkout_root(launch)
    found = []
    for name in sorted(_folders_with_instructions(paths)):
        folder = os.path.normpath(os.path.join(root, name))
        is_below = folder != loader.launch and is_inside(folder, loader.launch)
        if is_below and not _is_in_submodule(folder, root):
            found += [item._replace(subfolder=folder) for item in loader.in_folder(folder, "project")]
    return found


def _is_in_submodule(folder: str, root: str) -> bool:
    between = lineage(folder)[: -len(lineage(root))]
    return any(os.path.exists(os.path.join(above, ".git")) for above in between)


def _folders_with_instructions(paths: Iterable[str]) -> Iterator[str]:
    for path in paths:
        if "/.claude/rules/" in path:
            yield path.partition("/.claude/rules/")[0]
        elif path.endswith(("/CLAUDE.md", "/AGENTS.md", f"/{_LOCAL_FILE}")):
            yield path.rpartition("/")[0].removesuffix(".claude")


class _Loader:
    def __init__(self, launch: str) -> None:
        self.launch = os.path.realpath(launch)
        self.checkout = checkout_root(launch)
        self.main_checkout = project_root(launch)
        self.settings = read_settings(launch, self.main_checkout)
        self.mode = setting(self.settings, _MODE)
        self.seen: set[str] = set()

    def at_start(self) -> Iterator[Instruction]:
        yield from self.shared(managed_dir(), _RULES, "managed")
        if self.mode == "managed-only":
            return
        yield from self.shared(config_dir(), "rules", "user")
        folders = lineage(self.launch)[::-1]
        for folder in folders:
            yield from self.in_folder(folder, self.scope_of(folder))
        if self.mode != "claude-md":  # whoever set that knows that AGENTS.md is not read
            yield from self.shadowed_agents_files(folders)

    def shared(self, folder: str, rules_folder: str, scope: str) -> Iterator[Instruction]:
        yield from self.load(os.path.join(folder, "CLAUDE.md"), scope)
        yield from self.rules(os.path.join(folder, rules_folder), scope)

    def in_folder(self, folder: str, scope: str) -> Iterator[Instruction]:
        if self.mode == "managed-only":
            return
        for path in self.committed_files(folder, _CLAUDE_FILES):
            yield from self.load(path, scope)
        if not self.belongs_to_main_checkout(folder):
            yield from self.rules(os.path.join(folder, _RULES), scope)
        yield from self.load(os.path.join(folder, _LOCAL_FILE), "local")
        if self.reads_agents_md(folder):
            for path in self.committed_files(folder, _AGENTS_FILES):
                yield from self.load(path, scope)

    def committed_files(self, folder: str, names: Iterable[str]) -> list[str]:
        if self.belongs_to_main_checkout(folder):
            return []
        return [os.path.join(folder, name) for name in names]

    def belongs_to_main_checkout(self, folder: str) -> bool:
        """A worktree that lies inside the main checkout has its own copy of each committed file."""
        return is_inside(folder, self.main_checkout) and not is_inside(folder, self.checkout)

    def reads_agents_md(self, folder: str) -> bool:
        if self.mode in ("claude-md", "claude-md-and-agents-md"):
            return self.mode != "claude-md"
        return not self.project_has_claude_md and not self.has_claude_md(folder)

    @cached_property
    def project_has_claude_md(self) -> bool:
        return any(self.has_claude_md(folder) for folder in lineage(self.launch))

    def has_claude_md(self, folder: str) -> bool:
        """The user's own does not count, though it may lie in a folder above the project."""
        paths = [*self.committed_files(folder, _CLAUDE_FILES), os.path.join(folder, _LOCAL_FILE)]
        users_own = os.path.join(os.path.realpath(config_dir()), "CLAUDE.md")
        return any(os.path.isfile(path) and path != users_own for path in paths)

    def shadowed_agents_files(self, folders: list[str]) -> Iterator[Instruction]:
        for folder in folders:
            for path in self.committed_files(folder, _AGENTS_FILES):
                if self.is_new(path) and not self.reads_agents_md(folder):
                    yield Instruction(path, self.scope_of(folder), skipped=SHADOWED)

    def scope_of(self, folder: str) -> str:
        return "project" if folder == self.launch else "ancestor"

    def is_new(self, path: str) -> bool:
        return os.path.isfile(path) and os.path.realpath(path) not in self.seen

    def rules(self, folder: str, scope: str) -> Iterator[Instruction]:
        for path in _markdown_files(folder):
            is_link = os.path.realpath(path) != path
            if is_link and self.is_new(path) and self.needs_approval(path, scope):
                yield Instruction(path, scope, skipped=LINKED_OUTSIDE, is_rule=True)
            else:
                yield from self.load(path, scope, is_rule=True)

    def load(
        self, path: str, scope: str, imported: Import | None = None, is_rule: bool = False
    ) -> Iterator[Instruction]:
        """The file, followed by what it imports."""
        if not self.is_new(path):
            if imported and not os.path.isfile(path) and is_meant_as_file(imported.written):
                yield Instruction(path, scope, skipped=MISSING, imported=imported)
            return
        why = self.why_skipped(path, scope, imported)
        if why:
            yield Instruction(path, scope, skipped=why, imported=imported)
            return
        real = os.path.realpath(path)
        self.seen.add(real)
        with open(path, "rb") as file:
            text = utf8.lossy(file.read())
        yield Instruction(path, scope, text, "", rule_globs(text) if is_rule else (), imported, is_rule)
        hops_so_far = imported.hops if imported else 0
        for offset, written in find_imports(text):
            target = os.path.join(os.path.dirname(real), os.path.expanduser(written))
            next_import = Import(path, offset, written, hops_so_far + 1)
            yield from self.load(os.path.normpath(target), scope, next_import)

    def why_skipped(self, path: str, scope: str, imported: Import | None) -> str:
        if scope != "managed" and self.is_excluded(path):
            return EXCLUDED
        if imported and imported.hops > MAX_HOPS:
            return f"more than {MAX_HOPS} imports deep"
        if imported and not is_importable(path):
            return f"Claude Code does not import {os.path.splitext(path)[1]} files"
        if imported and self.needs_approval(path, scope):
            return UNAPPROVED
        if not os.access(path, os.R_OK):
            return "no permission to read it"
        if os.path.getsize(path) > MAX_BYTES:
            return TOO_LARGE
        return ""

    def is_excluded(self, path: str) -> bool:
        """The lists of all the settings files add up."""
        lists = (settings.get("claudeMdExcludes") for settings in self.settings)
        patterns = [str(pattern) for patterns in lists if isinstance(patterns, list) for pattern in patterns]
        if not patterns:
            return False
        from wcmatch import glob  # slow to import, and few people exclude anything

        flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.EXTGLOB | glob.FORCEUNIX
        return glob.globmatch(path.replace(os.sep, "/"), patterns, flags=flags, limit=0)

    def needs_approval(self, path: str, scope: str) -> bool:
        is_outside = not is_inside(os.path.realpath(path), self.launch)
        return scope not in ("user", "managed") and is_outside and not self.outside_is_approved

    @cached_property
    def outside_is_approved(self) -> bool:
        project = recorded_projects().get(self.main_checkout.replace(os.sep, "/"))
        return isinstance(project, dict) and bool(project.get("hasClaudeMdExternalIncludesApproved"))


def _markdown_files(folder: str) -> list[str]:
    found = []
    visited = set()
    for parent, subfolders, files in os.walk(folder, followlinks=True):
        visited.add(os.path.realpath(parent))
        subfolders[:] = [name for name in subfolders if os.path.realpath(os.path.join(parent, name)) not in visited]
        found += [os.path.normpath(os.path.join(parent, name)) for name in files if name.endswith(".md")]
    return sorted(found)
