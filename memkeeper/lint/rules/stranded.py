"""The rule on memory left behind by a project's old path."""

import os
import shlex
from collections.abc import Iterator

from memkeeper.claude.folders import memory_dir, project_root, projects_dir, same_file, slug
from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding
from memkeeper.memory.snapshot import INDEX, Snapshot
from memkeeper.repo.identity import belonged_to

_HASHED = 200


def folder_stranded(check: Check) -> Iterator[Finding]:
    """This project has no memory, and a folder left by its old path has. The client names the folder after the path.

    The old path must be gone. It counts as this project's when it had the same first commit or the same name,
    or when the files that its memories name are here.

    Example: ~/code/shop was renamed ~/code/store, and memory started empty.

    Remedy: `memkeeper adopt OLD_FOLDER` copies it in. The old folder stays.
    """
    has_memory = any(document.text.strip() for document in check.snapshot.documents.values())
    if has_memory or not check.launch or not same_file(check.snapshot.folder, memory_dir(check.launch)):
        return
    root = project_root(check.launch)
    for name in sorted(os.listdir(projects_dir())) if os.path.isdir(projects_dir()) else ():
        folder = os.path.join(projects_dir(), name, "memory")
        if os.path.isdir(folder) and os.listdir(folder) and _path_is_gone(name) and _was_ours(folder, name, root):
            adopt = shlex.join(["memkeeper", "adopt", folder])
            yield Finding(INDEX, 1, folder, f"this project has no memory, but its old path has: run {adopt}")


def _path_is_gone(name: str) -> bool:
    top = "/" if name.startswith("-") else f"{name[0]}:\\" if name[1:3] == "--" else ""
    return bool(top) and not _exists_below(top, name)


def _exists_below(parent: str, name: str) -> bool:
    """Whether any folder that exists has this slug. Nothing is read back from the slug itself."""
    try:
        children = [os.path.join(parent, child) for child in os.listdir(parent)]
    except OSError as error:
        return isinstance(error, PermissionError)
    slugs = ((child, slug(child)) for child in children)
    return any(
        own == name or (f"{name[:_HASHED]}-".startswith(f"{own[:_HASHED]}-") and _exists_below(child, name))
        for child, own in slugs
    )


def _was_ours(folder: str, name: str, root: str) -> bool:
    if (known := belonged_to(folder, root)) is not None:
        return known
    if name.endswith("-" + slug(os.path.basename(root))):
        return True
    from memkeeper.claims.paths.text import path_mentions

    texts = (document.text for document in Snapshot.read(folder).documents.values())
    written = {mention.text for text in texts for mention in path_mentions(text)}
    paths = {path for path in written if "/" in path and path[0].isalpha() and os.path.splitext(path)[1]}
    here = sum(os.path.exists(os.path.join(root, path)) for path in paths)
    return here >= max(2, len(paths) / 2)
