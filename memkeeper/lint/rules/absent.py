"""Rules on memories that Claude is expected to have, and never gets."""

import os
import re
import shlex
from collections.abc import Iterator

from memkeeper.claude.folders import memory_dir, project_root, projects_dir, slug, transcripts_dir
from memkeeper.core.paths import config_dir, same_file
from memkeeper.core.text import count
from memkeeper.lint.findings import Finding, at
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.inline import covers
from memkeeper.memory.bygone import is_bygone
from memkeeper.memory.document import Document
from memkeeper.memory.names import fold
from memkeeper.memory.snapshot import INDEX

# Claude names a memory after its type. Any other name counts only after `memory/`.
_MEMORY_NAME = r"(?:(?<![\w/-])memory/|(?<![\w./-])(?=(?:user|feedback|project|reference)[_-]))([\w-]+\.md)(?![\w/-])"
_GIVES_EXAMPLE = r"(?i)\b(?:e\.g\.|example|such as|like)"


def memory_unwritten(scope: LintScope) -> Iterator[Finding]:
    """An instruction file, an index or a memory sends Claude to a memory that is not in the folder.

    Example: "Before a release, read feedback_releases.md in your memory" in CLAUDE.md, with no such file.

    Remedy: write the memory, or take the name out.
    """
    for document in scope.claimants:
        mentions = {match[1]: match for match in re.finditer(_MEMORY_NAME, document.text)}
        for name, mention in mentions.items():
            if not _is_known(scope, name) and _sends_to_memory(scope, document, mention.start()):
                yield at(document, mention.start(), name, f"there is no memory {name}", "write it or take this out")


def _is_known(scope: LintScope, name: str) -> bool:
    """As a file of the memory folder or of the project."""
    snapshot = scope.snapshot
    if name in snapshot.documents or snapshot.names.matches(name):
        return True
    paths = (*snapshot.retired, *snapshot.others, *snapshot.faults, *(scope.project_files or ()))
    return any(path.endswith(".md") and fold(path.rpartition("/")[2]) == fold(name) for path in paths)


def _sends_to_memory(scope: LintScope, document: Document, offset: int) -> bool:
    """A link has rules of its own. An instruction file has to say that it means memory."""
    start, end = document.line_span(offset)
    is_link = any(link.start <= offset < link.end for link in document.scan.links)
    is_hidden = covers(document.markup.code, offset) or covers(document.markup.comments, offset)
    if is_link or is_hidden or re.search(_GIVES_EXAMPLE, document.text[start:offset]) or is_bygone(document):
        return False
    return document.name in scope.snapshot.documents or "memor" in document.text[start:end].lower()


def folder_never_loads(scope: LintScope) -> Iterator[Finding]:
    """Memories lie in a folder that the client never reads, and no instruction file sends Claude there.

    Such folders are `~/.claude/memory`, the project's `.claude/memory`, one that is named after a subfolder or a
    worktree, and the usual folder once `autoMemoryDirectory` has chosen another.

    Example: `~/.claude/memory/tabs.md`, written in the hope that every project gets it.

    Remedy: `memkeeper adopt FOLDER` copies them in. What is meant for every project belongs in `~/.claude/rules/`.
    """
    if not scope.launch or not same_file(scope.snapshot.folder, memory_dir(scope.launch)):
        return
    for folder, cue in _unread_folders(scope.launch).items():
        if not os.access(folder, os.R_OK) or not os.path.isdir(folder) or same_file(folder, scope.snapshot.folder):
            continue
        ours = {path.rpartition("/")[2] for path in (*scope.snapshot.documents, *scope.snapshot.retired)}
        unread = [name for name in os.listdir(folder) if name.endswith(".md") and name not in ours]
        if unread and not any(cue in text for text in scope.texts_on_memory):
            fault = f"Claude Code never loads {folder}, which has {count(len(unread), 'memory', 'memories')}"
            yield Finding(INDEX, 1, folder, fault, f"run {shlex.join(['memkeeper', 'adopt', folder])}")


def _unread_folders(launch: str) -> dict[str, str]:
    """Each with the text by which an instruction file would name it."""
    root = project_root(launch)
    homes = [
        config_dir(),
        os.path.join(root, ".claude"),
        transcripts_dir(launch),
        os.path.join(projects_dir(), slug(root)),
    ]
    return {os.path.join(home, "memory"): f"{os.path.basename(home)}/memory" for home in homes}
