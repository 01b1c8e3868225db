"""The rule on memory left behind by a project's old path."""

import os
import shlex
from collections.abc import Iterator

from memkeeper.claims.mentions import path_mentions
from memkeeper.claude.folders import memory_dir, project_root, projects_dir, slug
from memkeeper.core.paths import same_file
from memkeeper.lint.findings import Finding
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import INDEX, Snapshot
from memkeeper.project.identity import belonged_to

_HASHED = 200


def folder_stranded(scope: LintScope) -> Iterator[Finding]:
    """This project has no memory, and a folder left by its old path has. The client names the folder after the path.

    The old path is now a link to this project, or it is gone. One that is gone counts as this project's when it had
    the same first commit or the same name, or when the files that its memories name are here.

    Example: ~/code/shop was renamed ~/code/store, and memory started empty.

    Remedy: `memkeeper adopt OLD_FOLDER` copies it in. The old folder stays.
    """
    has_memory = any(document.text.strip() for document in scope.snapshot.documents.values())
    if has_memory or not scope.launch:
        return
    if not same_file(scope.snapshot.folder, memory_dir(scope.launch)):
        return
    root = project_root(scope.launch)
    projects = projects_dir()
    if not os.path.isdir(projects):
        return
    for name in sorted(os.listdir(projects)):
        folder = os.path.join(projects, name, "memory")
        if not os.path.isdir(folder) or not os.listdir(folder) or same_file(folder, scope.snapshot.folder):
            continue
        if _was_left_behind(folder, name, root):
            adopt = shlex.join(["memkeeper", "adopt", folder])
            yield Finding(INDEX, 1, folder, f"this project has no memory, but its old path has: run {adopt}")


def _was_left_behind(folder: str, name: str, root: str) -> bool:
    is_posix = name.startswith("-")
    if not is_posix and name[1:3] != "--":  # it was not named after a path
        return False
    old_path = _path_with_slug("/" if is_posix else f"{name[0]}:\\", name)
    if old_path:
        return os.path.realpath(old_path) == root != old_path
    return _was_ours(folder, name, root)


def _path_with_slug(parent: str, name: str) -> str:
    """A slug loses characters, so the disk is searched. A folder that cannot be listed stands for what is in it."""
    try:
        children = [os.path.join(parent, child) for child in os.listdir(parent)]
    except OSError as error:
        return parent if isinstance(error, PermissionError) else ""
    for child in children:
        child_slug = slug(child)
        if child_slug == name:
            return child
        may_lead_there = f"{name[:_HASHED]}-".startswith(f"{child_slug[:_HASHED]}-")
        if may_lead_there and (found := _path_with_slug(child, name)):
            return found
    return ""


def _was_ours(folder: str, name: str, root: str) -> bool:
    known = belonged_to(folder, root)
    if known is not None:
        return known
    if name.endswith("-" + slug(os.path.basename(root))):
        return True
    paths = _mentioned_files(folder)
    here = sum(os.path.exists(os.path.join(root, path)) for path in paths)
    return here >= max(2, len(paths) / 2)


def _mentioned_files(folder: str) -> set[str]:
    paths = set()
    for document in Snapshot.read(folder).documents.values():
        for mention in path_mentions(document.text):
            if _is_relative_file_path(mention.text):
                paths.add(mention.text)
    return paths


def _is_relative_file_path(path: str) -> bool:
    _, extension = os.path.splitext(path)
    return "/" in path and path[0].isalpha() and bool(extension)
