"""What the usual manifests of JavaScript, Python, Go and Rust declare, and make and just files too."""

import json
import posixpath
import re
from collections.abc import Callable, Iterator
from typing import Any

# Sort and name, with the version as written. The sorts: dependency, runtime, module, manager, npm, make and just.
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
    if name in _LOCK_FILES:
        return {("manager", _LOCK_FILES[name]): ""}
    parser = _parser(path)
    assert parser
    try:
        return {(sort, name): str(version) for sort, name, version in parser(name, data.decode("utf-8-sig"))}
    except (ValueError, AttributeError, TypeError, RecursionError):
        return None


def package_key(name: str) -> str:
    """Python's and Rust's indexes take `Foo_Bar` and `foo-bar` for one package."""
    return name.lower().replace("_", "-")


def _parser(path: str) -> Callable[[str, str], _Found] | None:
    name = posixpath.basename(path)
    if name.endswith(".txt") and "requirements" in "/".join(path.split("/")[-2:]):
        return _requirements
    if name.endswith(".mk"):
        return _makefile
    if name.endswith(".just"):
        return _justfile
    return _PARSERS.get(name)


def _package_json(_: str, text: str) -> _Found:
    package = json.loads(text)
    for table in ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies"):
        for name, version in package.get(table, {}).items():
            yield "dependency", package_key(name), version
    for script, command in package.get("scripts", {}).items():
        is_named_after_its_program = str(command).partition(" ")[0] == script
        yield "npm", script, script if is_named_after_its_program else ""
    if "node" in package.get("engines", {}):
        yield "runtime", "node", package["engines"]["node"]
    if "packageManager" in package:
        yield "manager", package["packageManager"].partition("@")[0], ""
    if "name" in package:
        yield "module", package_key(package["name"]), ""


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)


def _pyproject(_: str, text: str) -> _Found:
    whole = _toml(text)
    project = whole.get("project", {})
    groups = [*project.get("optional-dependencies", {}).values(), *whole.get("dependency-groups", {}).values()]
    groups += [whole.get("tool", {}).get("uv", {}).get("dev-dependencies", []), project.get("dependencies", [])]
    for group in groups:
        for line in group:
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
    """Poetry, Pipenv and Cargo all give a name either a version or a table that holds one."""
    for name, value in dependencies.items():
        version = value.get("version", "") if isinstance(value, dict) else value
        yield "runtime" if name == "python" else "dependency", package_key(name), version


def _pipfile(_: str, text: str) -> _Found:
    whole = _toml(text)
    yield from _table(whole.get("dev-packages", {}))
    yield from _table(whole.get("packages", {}))


def _requirements(_: str, text: str) -> _Found:
    for line in text.split("\n"):
        yield from _requirement(line.partition(" #")[0].rstrip("\\\r "))


def _requirement(line: object) -> _Found:
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        requirement = Requirement(str(line))
    except InvalidRequirement:  # a comment, an option or an included group
        return
    floors = [bound.version for bound in requirement.specifier if bound.operator not in ("<", "<=", "!=")]
    yield "dependency", package_key(requirement.name), min(floors, default="")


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
        match [*block, *line.partition("//")[0].replace('"', "").split()]:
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


def _version_file(name: str, text: str) -> _Found:
    yield "runtime", _VERSION_FILES[name], text.strip()


def _tool_versions(_: str, text: str) -> _Found:
    for words in map(str.split, text.split("\n")):
        if len(words) > 1 and words[0] in _IN_TOOL_VERSIONS:
            yield "runtime", _IN_TOOL_VERSIONS[words[0]], words[1]


def _makefile(_: str, text: str) -> _Found:
    for targets, rest in re.findall(r"(?m)^([^\s:=#][^:=#\n]*+)::?(?![:=])(.*)", text):
        for target in (rest if targets == ".PHONY" else targets).split():
            yield "make", target, ""


def _justfile(_: str, text: str) -> _Found:
    for recipe in re.findall(r"(?m)^(?:alias +(?=[\w-]+ *:=)|mod\?? +|@?(?=[\w-]++[^:\n]*+:(?!=)))([\w-]+)", text):
        yield "just", recipe, ""


_PARSERS: dict[str, Callable[[str, str], _Found]] = {
    "package.json": _package_json,
    "pyproject.toml": _pyproject,
    "Pipfile": _pipfile,
    "Cargo.toml": _cargo,
    "rust-toolchain.toml": _rust_toolchain,
    "go.mod": _go_mod,
    ".tool-versions": _tool_versions,
    **dict.fromkeys(_VERSION_FILES, _version_file),
    **dict.fromkeys(("Makefile", "makefile", "GNUmakefile"), _makefile),
    **dict.fromkeys(("justfile", "Justfile"), _justfile),
}
