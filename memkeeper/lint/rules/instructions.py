"""Rules on CLAUDE.md, its imports, rules and AGENTS.md."""

import os
from collections.abc import Iterator

from memkeeper.claude import instructions as loading
from memkeeper.core import utf8
from memkeeper.core.paths import is_inside
from memkeeper.lint.exemptions import names_memory
from memkeeper.lint.findings import Finding, at
from memkeeper.lint.scope import LintScope
from memkeeper.memory.document import Document

LONG = 200


def import_broken(scope: LintScope) -> Iterator[Finding]:
    """An `@import` names a file that the client does not load, and the client says nothing.

    The file is missing, has an extension that the client passes over (such as .mdx, .prisma or .tf), is more than
    four imports deep, or lies outside the project without approval.

    Example: `@docs/style.md` in CLAUDE.md, after that file was moved.

    Remedy: correct the path, or take the import out.
    """
    texts = {item.path: item.text for item in scope.every_instruction if item.text}
    for item in scope.every_instruction:
        source = item.imported
        if not source or item.skipped in ("", loading.EXCLUDED) or not source.importer.endswith(".md"):
            continue
        if item.skipped == loading.UNAPPROVED and _is_in_project(scope, os.path.realpath(item.path)):
            continue
        if scope.launch and os.path.normpath(os.path.join(scope.launch, source.written)) in texts:
            continue  # written from the root, for a reader, and another import loads it
        line = texts[source.importer].count("\n", 0, source.offset) + 1
        fault = f"@{source.written} does not load: {item.skipped}"
        yield Finding(source.importer, line, source.written, fault, "correct it or take it out")


def instructions_name_retired(scope: LintScope) -> Iterator[Finding]:
    """An instruction file sends Claude to a memory that has been retired.

    Example: "Read `memory/contacts.md` first" in CLAUDE.md, after `memkeeper retire contacts`.

    Remedy: take the sentence out, or `memkeeper restore` the memory.
    """
    homes = {name.partition("/")[2] for name in scope.snapshot.retired}
    for name in sorted(homes - scope.snapshot.documents.keys()):
        for document in scope.instruction_documents.values():
            offset = names_memory(document.text, name)
            if offset is not None and _can_only_mean_memory(scope, document, offset, name):
                yield at(document, offset, name, f"{name} is retired", "take this out, or restore it")


def _can_only_mean_memory(scope: LintScope, document: Document, offset: int, name: str) -> bool:
    """A bare name may be one of the project's own files."""
    if document.text.endswith("memory/", 0, offset):
        return True
    start, end = document.line_span(offset)
    is_in_project = any(
        f"/{path}".endswith(f"/{name}") and "_retired" not in path for path in scope.project_files or ()
    )
    return "memory" in document.text[start:end].lower() and not is_in_project


def instructions_skipped(scope: LintScope) -> Iterator[Finding]:
    """An instruction file does not reach Claude as it was written, and the client says nothing.

    It is larger than 4 MiB, is not UTF-8, or is a rule that links to a file outside the project.

    Example: a build log appended to CLAUDE.md by mistake.

    Remedy: cut it down, save it as UTF-8, or copy the rule into the project.
    """
    for item in scope.every_instruction:
        if "\ufffd" in item.text or "\0" in item.text:
            yield from _wrong_encoding(item.path)
        if item.imported or item.skipped in ("", loading.SHADOWED, loading.EXCLUDED):
            continue
        if item.skipped != loading.LINKED_OUTSIDE or not _is_in_project(scope, os.path.realpath(item.path)):
            yield Finding(item.path, 1, item.path, f"never loaded: {item.skipped}", "mend it")


def _wrong_encoding(path: str) -> Iterator[Finding]:
    try:
        utf8.read(path)
    except utf8.NotUtf8 as error:
        yield Finding(path, 1, path, f"reaches Claude garbled, as it is {error.cause}", "save it as UTF-8")


def _is_in_project(scope: LintScope, path: str) -> bool:
    """Such a file loads in a session started at the project's root, and the client asks about it in a subfolder."""
    return scope.project is not None and is_inside(path, scope.project.root)


def instructions_long(scope: LintScope) -> Iterator[Finding]:
    """An instruction file of more than 200 lines costs tokens in every session, and is followed less closely.

    Example: a CLAUDE.md of 600 lines.

    Remedy: move what concerns only some files into `.claude/rules/`, with `paths:`.
    """
    for item in scope.instructions:
        lines = item.text.rstrip().count("\n") + 1
        if lines > LONG and not item.globs:
            yield Finding(item.path, LONG + 1, item.path, f"{lines:,} lines load in every session", "shorten it")


def agents_md_shadowed(scope: LintScope) -> Iterator[Finding]:
    """The client reads AGENTS.md only where there is no CLAUDE.md, so what it says here never reaches Claude.

    Example: a project with both files, where CLAUDE.md does not import the other.

    Remedy: add the line `@AGENTS.md` to CLAUDE.md.
    """
    for item in scope.instructions:
        if item.skipped == loading.SHADOWED:
            yield Finding(item.path, 1, "AGENTS.md", "not loaded, as there is a CLAUDE.md", "add @AGENTS.md to that")


def local_not_ignored(scope: LintScope) -> Iterator[Finding]:
    """CLAUDE.local.md is for one person's notes, and git does not ignore it.

    Example: CLAUDE.local.md shows up in `git status`.

    Remedy: add it to .gitignore.
    """
    for item in scope.instructions:
        if item.scope == "local" and not item.imported and scope.project and scope.project.git.is_repo:
            name = item.path[len(scope.project.root) + 1 :].replace(os.sep, "/")
            if is_inside(item.path, scope.project.root) and name in (scope.project_files or ()):
                yield Finding(item.path, 1, "CLAUDE.local.md", "git does not ignore it", "add it to .gitignore")
