"""The instruction files that a session loads, in the client's order."""

import json
import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from memkeeper.claude.folders import is_inside, lineage, project_root
from memkeeper.claude.settings import client_state_file, config_dir, managed_dir, read_settings
from memkeeper.markdown.frontmatter import body_start, frontmatter

MAX_BYTES = 4 * 1024 * 1024
MAX_HOPS = 4
TOO_LARGE = "larger than 4 MiB"
SHADOWED = "a CLAUDE.md is loaded in its place"
UNAPPROVED = "outside the launch folder, and such imports are not approved"
EXCLUDED = "matched by claudeMdExcludes"
MISSING = "no such file"
_OWN_FILES = [("CLAUDE.md",), (".claude", "CLAUDE.md"), ("CLAUDE.local.md",)]
_IMPORT = r"(?<![^\s*_>])@((?:\\ |[^\s\\*`])+)"
# Without one of these marks, a missing `@word` is more likely a person, a decorator or an npm scope.
_MEANT_AS_FILE = r"^(?:\.\.?|~)/|\.(?:mdx?|txt|rst|json|ya?ml|toml)$"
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
        lists = [scope.get("claudeMdExcludes") for scope in read_settings(launch, project_root(launch))]
        self.excludes = [str(pattern) for patterns in lists if isinstance(patterns, list) for pattern in patterns]

    def all(self) -> Iterator[Instruction]:
        for scope, folder, rules in (
            ("managed", managed_dir(), ".claude/rules"),
            ("user", config_dir(), "rules"),
        ):
            for path in (os.path.join(folder, "CLAUDE.md"), *_rules(os.path.join(folder, rules))):
                yield from self.load(path, scope)
        folders = [(path, "project" if path == self.launch else "ancestor") for path in lineage(self.launch)[::-1]]
        shadowed = any(self.is_new(os.path.join(folder, *name)) for folder, _ in folders for name in _OWN_FILES)
        for folder, scope in folders:
            main, nested, local = (os.path.join(folder, *name) for name in _OWN_FILES)
            agents = [] if shadowed else [os.path.join(folder, "AGENTS.md")]
            for path in (main, nested, *_rules(os.path.join(folder, ".claude", "rules")), *agents):
                yield from self.load(path, scope)
            yield from self.load(local, "local")
        for folder, scope in folders:
            if shadowed and self.is_new(path := os.path.join(folder, "AGENTS.md")):
                yield Instruction(path, scope, skipped=SHADOWED)

    def is_new(self, path: str) -> bool:
        return os.path.isfile(path) and os.path.realpath(path) not in self.seen

    def load(self, path: str, scope: str, imported: Import | None = None) -> Iterator[Instruction]:
        if not self.is_new(path):
            if imported and not os.path.isfile(path) and re.search(_MEANT_AS_FILE, imported.written):
                yield Instruction(path, scope, skipped=MISSING, imported=imported)
            return
        if why := self.why_skipped(path, scope, imported):
            yield Instruction(path, scope, skipped=why, imported=imported)
            return
        self.seen.add(os.path.realpath(path))
        with open(path, "rb") as file:
            text = file.read().decode(errors="replace")
        yield Instruction(path, scope, text, globs=_globs(path, text), imported=imported)
        for offset, written in _imports(text):
            target = os.path.normpath(os.path.join(os.path.dirname(path), os.path.expanduser(written)))
            yield from self.load(target, scope, Import(path, offset, written, imported.hops + 1 if imported else 1))

    def why_skipped(self, path: str, scope: str, imported: Import | None) -> str:
        if scope != "managed" and any(fnmatchcase(path.replace(os.sep, "/"), rule) for rule in self.excludes):
            return EXCLUDED
        if imported and imported.hops > MAX_HOPS:
            return f"more than {MAX_HOPS} imports deep"
        if imported and path.lower().endswith(_BINARY):
            return "not a text file"
        if imported and scope != "user" and not is_inside(path, self.launch) and not self.approved():
            return UNAPPROVED
        if not os.access(path, os.R_OK):
            return "no permission to read it"
        return TOO_LARGE if os.path.getsize(path) > MAX_BYTES else ""

    def approved(self) -> bool:
        try:
            with open(client_state_file(), "rb") as file:
                project = json.load(file)["projects"][project_root(self.launch).replace(os.sep, "/")]
            return bool(project["hasClaudeMdExternalIncludesApproved"])
        except (OSError, ValueError, KeyError, TypeError):
            return False


def _rules(folder: str) -> list[str]:
    found, visited = [], set()
    for parent, subfolders, files in os.walk(folder, followlinks=True):
        visited.add(os.path.realpath(parent))
        subfolders[:] = [name for name in subfolders if os.path.realpath(os.path.join(parent, name)) not in visited]
        found += [os.path.normpath(os.path.join(parent, name)) for name in files if name.endswith(".md")]
    return sorted(found)


def _globs(path: str, text: str) -> tuple[str, ...]:
    header = frontmatter(text) if "rules" in path.split(os.sep) else None
    value = header.values.get("paths", []) if header else []
    globs = re.split(r",(?![^{]*\})", value) if isinstance(value, str) else value
    return tuple(glob.strip() for glob in globs if glob.strip() not in ("", "**"))


def _imports(text: str) -> Iterator[tuple[int, str]]:
    if "@" not in text:
        return
    from memkeeper.markdown.inline import covers, markup

    start = body_start(text)
    found = markup(text, start)
    for match in re.finditer(_IMPORT, text[start:]):
        offset = start + match.start()
        written = match[1].partition("#")[0].replace("\\ ", " ").rstrip(".,;:!?)")
        if written and not any(covers(spans, offset) for spans in (found.spans, found.code, found.comments)):
            yield offset, written
