"""The rule on a memory folder that two projects share by accident."""

from collections.abc import Iterator

from memkeeper.claude.folders import project_root, slug
from memkeeper.lint.findings import Finding
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import INDEX


def folder_shared(scope: LintScope) -> Iterator[Finding]:
    """Another project's path gives the same folder name, so Claude takes each project's memories for the other's.

    No repair is made there on one project's evidence, and a claim that may be the other project's is only a note.

    Example: ~/code/my-app and ~/code/my/app, or two folders whose names are Chinese words of the same length.

    Remedy: rename one project's folder, or give it a memory folder of its own with the setting `autoMemoryDirectory`.
    """
    if not scope.judge or not scope.launch or not scope.snapshot.documents:
        return
    for other in scope.judge.other_projects:
        if slug(other) == slug(project_root(scope.launch)):  # otherwise a setting shares the folder on purpose
            advice = "rename one of them, or set autoMemoryDirectory in it"
            yield Finding(INDEX, 1, other, f"{other} keeps its memory in this folder too", advice)
