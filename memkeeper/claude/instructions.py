"""The instruction files that a session loads, in the client's order."""

import json
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from memkeeper.claude.folders import project_root
from memkeeper.claude.settings import client_state_file, managed_dir, read_settings
from memkeeper.core.paths import config_dir, is_inside, lineage
from memkeeper.markdown.frontmatter import body_start, frontmatter

MAX_BYTES = 4 * 1024 * 1024
MAX_HOPS = 4
TOO_LARGE = "larger than 4 MiB"
SHADOWED = "a CLAUDE.md is loaded in its place"
UNAPPROVED = "outside the launch folder, and such imports are not approved"
EXCLUDED = "matched by claudeMdExcludes"
MISSING = "no such file"
_IMPORT = r"(?<![^\s*_>])@((?:\\ |[^\s\\*`])+)"
# Without one of these marks, a missing `@word` is more likely a person, a decorator or an npm scope.
_MEANT_AS_FILE = r"^(?:\.\.?|~)/|\.(?:mdx?|txt|rst|json|ya?ml|toml)$"
_COMMA_OUTSIDE_BRACES = r",(?![^{]*\})"
_BINARY = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".zip", ".ico", ".mp4", ".docx", ".xlsx")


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


def instructions(launch: str) -> list[Instruction]:
    return list(_Loader(os.path.realpath(launch)).all())


class _Loader:
    def __init__(self, launch: str) -> None:
        self.launch = launch
        self.seen: set[str] = set()
        self.excludes = _excludes(launch)

    def all(self) -> Iterator[Instruction]:
        yield from self.load_shared(managed_dir(), ".claude/rules", "managed")
        yield from self.load_shared(config_dir(), "rules", "user")
        folders = lineage(self.launch)[::-1]
        agents_is_shadowed = any(self.has_claude_md(folder) for folder in folders)
        for folder in folders:
            scope = self.scope_of(folder)
            main, nested, local = _own_files(folder)
            rules = _rules(os.path.join(folder, ".claude", "rules"))
            for path in (main, nested, *rules):
                yield from self.load(path, scope)
            if not agents_is_shadowed:
                yield from self.load(os.path.join(folder, "AGENTS.md"), scope)
            yield from self.load(local, "local")
        if agents_is_shadowed:
            yield from self.shadowed_agents_files(folders)

    def load_shared(self, folder: str, rules_folder: str, scope: str) -> Iterator[Instruction]:
        main = os.path.join(folder, "CLAUDE.md")
        rules = _rules(os.path.join(folder, rules_folder))
        for path in (main, *rules):
            yield from self.load(path, scope)

    def shadowed_agents_files(self, folders: list[str]) -> Iterator[Instruction]:
        for folder in folders:
            path = os.path.join(folder, "AGENTS.md")
            if self.is_new(path):
                yield Instruction(path, self.scope_of(folder), skipped=SHADOWED)

    def scope_of(self, folder: str) -> str:
        return "project" if folder == self.launch else "ancestor"

    def has_claude_md(self, folder: str) -> bool:
        return any(self.is_new(path) for path in _own_files(folder))

    def is_new(self, path: str) -> bool:
        return os.path.isfile(path) and os.path.realpath(path) not in self.seen

    def load(self, path: str, scope: str, imported: Import | None = None) -> Iterator[Instruction]:
        if not self.is_new(path):
            if imported and not os.path.isfile(path) and re.search(_MEANT_AS_FILE, imported.written):
                yield Instruction(path, scope, skipped=MISSING, imported=imported)
            return
        why = self.why_skipped(path, scope, imported)
        if why:
            yield Instruction(path, scope, skipped=why, imported=imported)
            return
        self.seen.add(os.path.realpath(path))
        with open(path, "rb") as file:
            text = file.read().decode(errors="replace")
        yield Instruction(path, scope, text, globs=_globs(path, text), imported=imported)
        hops_so_far = imported.hops if imported else 0
        for offset, written in _imports(text):
            target = os.path.join(os.path.dirname(path), os.path.expanduser(written))
            next_import = Import(path, offset, written, hops_so_far + 1)
            yield from self.load(os.path.normpath(target), scope, next_import)

    def why_skipped(self, path: str, scope: str, imported: Import | None) -> str:
        if scope != "managed" and self.is_excluded(path):
            return EXCLUDED
        if imported and imported.hops > MAX_HOPS:
            return f"more than {MAX_HOPS} imports deep"
        if imported and path.lower().endswith(_BINARY):
            return "not a text file"
        if imported and scope != "user" and not is_inside(path, self.launch) and not self.approved():
            return UNAPPROVED
        if not os.access(path, os.R_OK):
            return "no permission to read it"
        if os.path.getsize(path) > MAX_BYTES:
            return TOO_LARGE
        return ""

    def is_excluded(self, path: str) -> bool:
        with_slashes = path.replace(os.sep, "/")
        return any(fnmatchcase(with_slashes, pattern) for pattern in self.excludes)

    def approved(self) -> bool:
        try:
            with open(client_state_file(), "rb") as file:
                projects = json.load(file)["projects"]
            root = project_root(self.launch).replace(os.sep, "/")
            project = projects[root]
            return bool(project["hasClaudeMdExternalIncludesApproved"])
        except (OSError, ValueError, KeyError, TypeError):
            return False


def _excludes(launch: str) -> list[str]:
    excludes = []
    for settings in read_settings(launch, project_root(launch)):
        patterns = settings.get("claudeMdExcludes")
        if isinstance(patterns, list):
            excludes += [str(pattern) for pattern in patterns]
    return excludes


def _own_files(folder: str) -> tuple[str, str, str]:
    main = os.path.join(folder, "CLAUDE.md")
    nested = os.path.join(folder, ".claude", "CLAUDE.md")
    local = os.path.join(folder, "CLAUDE.local.md")
    return main, nested, local


def _rules(folder: str) -> list[str]:
    found = []
    visited = set()
    for parent, subfolders, files in os.walk(folder, followlinks=True):
        visited.add(os.path.realpath(parent))
        subfolders[:] = [name for name in subfolders if os.path.realpath(os.path.join(parent, name)) not in visited]
        found += [os.path.normpath(os.path.join(parent, name)) for name in files if name.endswith(".md")]
    return sorted(found)


def _globs(path: str, text: str) -> tuple[str, ...]:
    if "rules" not in path.split(os.sep):
        return ()
    header = frontmatter(text)
    if not header:
        return ()
    written = header.values.get("paths", [])
    if isinstance(written, str):
        written = re.split(_COMMA_OUTSIDE_BRACES, written)
    globs = [glob.strip() for glob in written]
    return tuple(glob for glob in globs if glob not in ("", "**"))


def _imports(text: str) -> Iterator[tuple[int, str]]:
    if "@" not in text:
        return
    from memkeeper.markdown.inline import covers, markup

    start = body_start(text)
    found = markup(text, start)
    not_prose = (found.spans, found.code, found.comments)
    for match in re.finditer(_IMPORT, text[start:]):
        offset = start + match.start()
        without_anchor, _, _ = match[1].partition("#")
        unescaped = without_anchor.replace("\\ ", " ")
        written = unescaped.rstrip(".,;:!?)")
        if written and not any(covers(spans, offset) for spans in not_prose):
            yield offset, written
