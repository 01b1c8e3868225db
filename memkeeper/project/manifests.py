"""What the usual manifests of JavaScript, Python, Go and Rust declare, and make and just files too.

The libraries for TOML, YAML and requirements are slow to load, so each is imported only for a manifest that needs it.
"""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlsplit

from memkeeper.core import utf8
from memkeeper.project import ranges, targets

# Sort and name, with the range of versions. The sorts: dependency, runtime, module, manager, npm, make and just.
# An npm script has no range. In its place is the script's name, if it only runs the program of that name.
Declarations = dict[tuple[str, str], str]
_Found = Iterator[tuple[str, str, object]]

_LOCK_FILES = {
    "package-lock.json": "npm",
    "yarn.lock": "yarn",
    "pnpm-lock.yaml": "pnpm",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "poetry.lock": "poetry",
    "uv.lock": "uv",
    "Pipfile.lock": "pipenv",
    "pdm.lock": "pdm",
}
_VERSION_FILES = {".nvmrc": "node", ".node-version": "node", ".python-version": "python"}
_IN_TOOL_VERSIONS = {"nodejs": "node", "python": "python", "golang": "go", "rust": "rust"}


def is_manifest(path: str) -> bool:
    return "node_modules/" not in path and (is_lock_file(path) or _parser(path) is not None)


def is_lock_file(path: str) -> bool:
    """Its name says all that we need, so it is never read."""
    return posixpath.basename(path) in _LOCK_FILES


def declarations(path: str, data: bytes) -> Declarations | None:
    """None for a manifest that cannot be parsed, as in the middle of a merge: it may declare anything."""
    name = posixpath.basename(path)
    if is_lock_file(path):
        return {("manager", _LOCK_FILES[name]): ""}
    parser = _parser(path)
    assert parser
    if b"\0" in data:  # such as UTF-16
        return None
    found: Declarations = {}
    try:
        for sort, own_name, version in parser(name, utf8.lossy(data)):
            key = sort, own_name
            if sort == "npm":
                found[key] = str(version)
            else:
                found[key] = ranges.either(found.get(key, ""), ranges.plain(str(version)))
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None
    return found


def package_key(name: str) -> str:
    """Python's and Rust's indexes take `Foo_Bar` and `foo-bar` for one package."""
    return name.lower().replace("_", "-")


def _parser(path: str) -> Callable[[str, str], _Found] | None:
    name = posixpath.basename(path)
    if name.endswith(".txt") and "requirements" in "/".join(path.split("/")[-2:]):
        return _requirements
    if targets.is_makefile(name):
        return _makefile
    if targets.is_justfile(name):
        return _justfile
    return _PARSERS.get(name)


def _package_json(_: str, text: str) -> _Found:
    package = {key: value for key, value in json.loads(text).items() if value}  # npm takes null for an empty table
    for table in ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies"):
        for name, version in package.get(table, {}).items():
            yield "dependency", package_key(name), version
    workspaces = package.get("workspaces")
    yield from _catalogs(workspaces if isinstance(workspaces, dict) else package)  # where Bun has them
    for script, command in package.get("scripts", {}).items():
        is_named_after_its_program = str(command).partition(" ")[0] == script
        yield "npm", script, script if is_named_after_its_program else ""
    if "node" in package.get("engines", {}):
        yield "runtime", "node", package["engines"]["node"]
    if "packageManager" in package:
        yield "manager", package["packageManager"].partition("@")[0], ""
    if "name" in package:
        yield "module", package_key(package["name"]), ""


def _pnpm_workspace(_: str, text: str) -> _Found:
    import yaml

    try:
        workspace = yaml.load(text, yaml.BaseLoader)  # which leaves 1.10 a string
    except yaml.YAMLError as error:
        raise ValueError from error
    yield from _catalogs(workspace or {})


def _catalogs(workspace: dict[str, Any]) -> _Found:
    """The versions that packages refer to as `catalog:`."""
    for catalog in (workspace.get("catalog"), *(workspace.get("catalogs") or {}).values()):
        for name, version in (catalog or {}).items():
            yield "dependency", package_key(name), version if isinstance(version, str) else ""


def _toml(text: str) -> dict[str, Any]:
    import tomli  # tomllib lacks TOML 1.1, which Cargo and uv accept, before Python 3.15

    return tomli.loads(text)


def _pyproject(_: str, text: str) -> _Found:
    whole = _toml(text)
    project = whole.get("project", {})
    groups = [*project.get("optional-dependencies", {}).values(), *whole.get("dependency-groups", {}).values()]
    groups += [whole.get("tool", {}).get("uv", {}).get("dev-dependencies", []), project.get("dependencies", [])]
    for group in groups:
        for line in group:
            if isinstance(line, str):  # a table includes another group
                yield from _requirement(line)
    poetry = whole.get("tool", {}).get("poetry", {})
    for section in (*poetry.get("group", {}).values(), poetry):
        yield from _table(section.get("dev-dependencies", {}))
        yield from _table(section.get("dependencies", {}))
    if "requires-python" in project:
        yield "runtime", "python", project["requires-python"]
    for section in (poetry, project):
        if "name" in section:
            yield "module", package_key(section["name"]), ""


def _table(dependencies: dict[str, Any]) -> _Found:
    """Poetry, Pipenv and Cargo all give a name either a version or a table that holds one. Poetry allows several."""
    for name, value in dependencies.items():
        for option in value if isinstance(value, list) else [value]:
            version = option
            if isinstance(option, dict):
                version = ranges.INHERITED if option.get("workspace") else option.get("version", "")
            yield "runtime" if name == "python" else "dependency", package_key(name), version


def _pipfile(_: str, text: str) -> _Found:
    whole = _toml(text)
    yield from _table(whole.get("dev-packages", {}))
    yield from _table(whole.get("packages", {}))


def _requirements(_: str, text: str) -> _Found:
    """pip's lines are requirements with comments, options such as --hash, and backslashes to continue them."""
    for line in re.sub(r"\\\r?\n", " ", text).splitlines():
        without_comment = re.split(r"(?:^|\s)#", line)[0]
        without_options = re.split(r"\s--\w", without_comment)[0].strip()
        yield from _requirement(re.sub(r"^(?:-e|--editable)[ =]*", "", without_options))


def _requirement(line: str) -> _Found:
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        requirement = Requirement(line)
    except InvalidRequirement:
        is_option_or_location = not line or line.startswith(("-", ".", "$")) or "/" in line or "\\" in line
        if not is_option_or_location:
            raise
        if name := _name_in_location(line):
            yield "dependency", package_key(name), ""
        return
    floors_first = sorted(map(str, requirement.specifier), reverse=True)
    yield "dependency", package_key(requirement.name), ",".join(floors_first)


def _name_in_location(location: str) -> str:
    """The package in `git+https://host/arrow.git@1.3#egg=arrow`, `vendor/arrow` or `dist/arrow-1.3.tar.gz`."""
    if "/" not in location or not re.match(r"[\w./]", location):
        return ""
    if egg := re.search(r"[#&]egg=([\w.-]+)", location):
        return egg[1]
    last_part = urlsplit(location).path.partition("@")[0].rstrip("/").rpartition("/")[2]
    name = re.match(r"([A-Za-z][\w.-]*?)(?:-\d|\.git$|$)", last_part)
    return name[1] if name else ""


def _cargo(_: str, text: str) -> _Found:
    whole = _toml(text)
    workspace = whole.get("workspace", {})
    for section in (*whole.get("target", {}).values(), whole, workspace):
        for table in ("build-dependencies", "dev-dependencies", "dependencies"):
            yield from _table(section.get(table, {}))
    for package in (whole.get("package", {}), workspace.get("package", {})):
        if isinstance(package.get("rust-version"), str):
            yield "runtime", "rust", package["rust-version"]
        if "name" in package:
            yield "module", package_key(package["name"]), ""


def _rust_toolchain(_: str, text: str) -> _Found:
    yield "runtime", "rust", _toml(text).get("toolchain", {}).get("channel", "")


def _go_mod(_: str, text: str) -> _Found:
    """A line is a directive and its words, and a block in brackets repeats its directive for each line."""
    block: list[str] = []
    for line in text.split("\n"):
        words = re.findall(r'[()]|[^\s()"]+', line.partition("//")[0])
        match [*block, *words]:
            case [] | [_] | [_, "(", ")"]:
                continue
            case [directive, "("]:
                block = [directive]
            case [_, ")"]:
                block = []
            case ["module", path]:
                yield "module", package_key(path), ""
            case ["go", version]:
                yield "runtime", "go", version
            case ["require", path, version]:
                yield "dependency", package_key(re.sub(r"/v\d+$", "", path)), version
            case [directive, *_] if directive == "require" or not directive.isalpha():
                raise ValueError(line)


def _version_file(name: str, text: str) -> _Found:
    for line in text.splitlines():
        yield "runtime", _VERSION_FILES[name], line.partition("#")[0]


def _tool_versions(_: str, text: str) -> _Found:
    for words in map(str.split, text.split("\n")):
        if len(words) > 1 and words[0] in _IN_TOOL_VERSIONS:
            yield "runtime", _IN_TOOL_VERSIONS[words[0]], words[1]


def _makefile(_: str, text: str) -> _Found:
    return (("make", target, "") for target in targets.make_targets(text))


def _justfile(_: str, text: str) -> _Found:
    return (("just", recipe, "") for recipe in targets.just_recipes(text))


_PARSERS: dict[str, Callable[[str, str], _Found]] = {
    "package.json": _package_json,
    "pnpm-workspace.yaml": _pnpm_workspace,
    "pyproject.toml": _pyproject,
    "Pipfile": _pipfile,
    "Cargo.toml": _cargo,
    "rust-toolchain.toml": _rust_toolchain,
    "go.mod": _go_mod,
    ".tool-versions": _tool_versions,
    **dict.fromkeys(_VERSION_FILES, _version_file),
}
