"""Package scripts and make or just targets that a repository once declared and no longer does."""

import json
import os
import re

from memkeeper.repo.files import Files
from memkeeper.repo.git import Git, NoAnswer
from memkeeper.state import cache

_MANIFESTS = {
    "npm": ("package.json",),
    "make": ("Makefile", "makefile", "GNUmakefile", ".mk"),
    "just": ("justfile", "Justfile", ".just"),
}
_MAX_VERSIONS = 500


def removed_scripts(files: Files, runner: str, names: set[str]) -> set[str]:
    """`runner` is npm (which stands for pnpm and yarn too), make or just."""
    if not files.git.head or not files.known:
        return set()
    for path in files.all:
        if path.endswith(_MANIFESTS[runner]):
            try:
                with open(os.path.join(files.root, path), "rb") as file:
                    names = _undeclared(names, runner, file.read())
            except (OSError, ValueError):  # sparse, or halfway through a merge: it may declare anything
                return set()
    return names & _ever_declared(files.git, runner) if names else names


def _undeclared(names: set[str], runner: str, manifest: bytes) -> set[str]:
    declared = _declared(runner, manifest)
    if runner == "npm":  # pnpm and yarn also run a dependency's program by its name
        declared |= _package_keys(manifest, "dependencies") | _package_keys(manifest, "devDependencies")
    patterns = [name.split("%", 1) for name in declared if "%" in name]
    return {
        name
        for name in names - declared
        if not any(name.startswith(start) and name.endswith(end) for start, end in patterns)
    }


def _package_keys(manifest: bytes, table: str) -> set[str]:
    package = json.loads(manifest)
    entries = package.get(table) if isinstance(package, dict) else None
    return set(entries) if isinstance(entries, dict) else set()


def _declared(runner: str, manifest: bytes) -> set[str]:
    if runner == "npm":
        return _package_keys(manifest, "scripts")
    text = manifest.decode("utf-8-sig", "replace")
    if runner == "just":
        return set(re.findall(r"(?m)^(?:alias +(?=[\w-]+ *:=)|mod\?? +|@?(?=[\w-]++[^:\n]*+:(?!=)))([\w-]+)", text))
    rules = re.findall(r"(?m)^([^\s:=#][^:=#\n]*+)::?(?![:=])(.*)", text)
    return {name for targets, rest in rules for name in (rest if targets == ".PHONY" else targets).split()}


def _ever_declared(git: Git, runner: str) -> set[str]:
    cached = cache.load(git.root, runner)
    if cached.get("key") == (git.head, git.depth):
        return set(cached["names"])
    try:
        paths = [f"*{name}" for name in _MANIFESTS[runner]]
        log = git.run("log", "--format=", "--raw", "--no-abbrev", "--no-renames", git.head, "--", *paths)
    except NoAnswer:
        return set()
    blobs = dict.fromkeys(re.findall(rb"(?m)^:\d+ \d+ \w+ (\w+) [AM]", log))
    names = _declared_in_blobs(git, runner, list(blobs)[:_MAX_VERSIONS])
    if not git.timed_out:
        cache.save(git.root, runner, {"key": (git.head, git.depth), "names": names})
    return names


def _declared_in_blobs(git: Git, runner: str, blobs: list[bytes]) -> set[str]:
    names: set[str] = set()
    output = git.text("cat-file", "--batch=\1", stdin=b"\n".join(blobs))
    for manifest in output.split("\1\n")[1:]:
        try:
            names |= _declared(runner, os.fsencode(manifest))
        except ValueError:
            continue
    return names
