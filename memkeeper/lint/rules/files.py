"""Rules on each file by itself: can it be read, is it in conflict, and is its frontmatter sound?"""

import shlex
from collections.abc import Iterator

from memkeeper.lint.exemptions import is_working_paper, needs_no_index_entry
from memkeeper.lint.findings import NOTE, Finding, Fix, at
from memkeeper.lint.other_files import credentials_in_other_files
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.quoting import can_quote, faulty_fields, requoted
from memkeeper.memory.document import Document

TYPES = ("user", "feedback", "project", "reference")


def unreadable(scope: LintScope) -> Iterator[Finding]:
    """The file is not UTF-8, is larger than 8 MiB, is a link to nothing or cannot be opened, so it is not checked.

    Example: a memory saved as UTF-16 by a redirect in Windows PowerShell 5.

    Remedy: save it as UTF-8, split it, or mend the link or the permission.
    """
    for name, why in scope.snapshot.faults.items():
        advice = "save it as UTF-8" if why.startswith("not UTF-8") else "mend it or move it out of the folder"
        yield Finding(name, 1, name, f"cannot be read: {why}", advice)


def secret(scope: LintScope) -> Iterator[Finding]:
    """The file holds a credential, which is sent to the model whenever the file is read.

    Every text file in the folder is searched, whatever its name, and retired ones too. The formats that issuers publish
    are matched, and keys and passwords next to a label. The value is never printed.

    Example: a GitHub token pasted into a memory about CI.

    Remedy: revoke it, edit it out, then run `memkeeper purge FILE` to clear it from the history, which has no copy of a
    hidden file such as `.env`. If it is no secret, put `<!-- not a secret -->` on its line.
    """
    documents = [*scope.snapshot.documents.values(), *scope.instruction_documents.values(), *scope.retired_documents]
    for document in documents:
        for start, _, kind in document.scan.secrets:
            yield _leak(document.name, document.line_number(start), kind)
    searched = {document.name for document in documents}
    for name, finds in credentials_in_other_files(scope.snapshot.folder, searched).items():
        yield from (_leak(name, line, kind) for line, kind in finds or ())
        if finds is None and name not in scope.snapshot.faults:
            scope.unsearched.add(name)
            fault = "was not searched for credentials: it is larger than 8 MiB, or cannot be opened"
            yield Finding(name, 1, name, fault, "move it out of the folder", severity=NOTE)


def _leak(name: str, line: int, kind: str) -> Finding:
    return Finding(name, line, kind, f"holds a credential ({kind})", "revoke it and edit it out")


def conflict_copy(scope: LintScope) -> Iterator[Finding]:
    """A sync service has kept two versions of one file, and Claude may read either. No repair touches the two.

    Example: `deploy (laptop's conflicted copy 2026-11-02).md`, `deploy.sync-conflict-20261102-101500-ABCDEFG.md`, or
    `deploy 2.md` with the same `name` as deploy.md.

    Remedy: bring what is right into the original, then `memkeeper retire` the copy.
    """
    for copy, original in scope.snapshot.conflict_copies.items():
        retire = shlex.join(["memkeeper", "retire", copy, "--reason", "merged"])
        advice = f"bring what is right into that, then run {retire}"
        if original not in scope.snapshot.documents:
            advice = "give it that name, as the original is gone"
        yield Finding(copy, 1, copy, f"is a sync service's conflict copy of {original}", advice)


def conflict_markers(scope: LintScope) -> Iterator[Finding]:
    """The file has the markers of an unfinished merge, so it says two things at once. No repair touches it.

    Example: `<<<<<<< HEAD` in MEMORY.md, after a pull.

    Remedy: keep the right side, and take the markers out.
    """
    for document in (*scope.snapshot.documents.values(), *scope.instruction_documents.values()):
        if document.scan.merge_marker is not None:
            fault = "has the markers of an unfinished merge"
            yield at(document, document.scan.merge_marker, document.name, fault, "keep the right side")


def frontmatter_missing(scope: LintScope) -> Iterator[Finding]:
    """A memory needs `name`, `description` and `type` in its frontmatter: Claude goes by them to find it again.

    It is a problem when nothing says what the memory is about, and a note when its description or its index line does,
    or when it is a log or was put aside.

    Example: a file that starts straight with its text.

    Remedy: add the three keys between two `---` lines at the very top. `type` may sit under `metadata`.
    """
    for memory in scope.snapshot.memories:
        absent = [key for key in ("name", "description", "type") if not memory.value(key)]
        if not absent or needs_no_index_entry(scope, memory) or scope.snapshot.is_in_conflict(memory):
            continue
        finding = at(memory, 0, memory.name, *_why_missing(memory, absent))
        is_described = "description" not in absent or scope.snapshot.is_described(memory.name)
        if (is_described or is_working_paper(memory)) and not _has_hidden_frontmatter(memory):
            finding = finding._replace(severity=NOTE)
        yield finding


def _has_hidden_frontmatter(memory: Document) -> bool:
    return memory.scan.values is None and memory.text.lstrip().startswith("---")


def _why_missing(memory: Document, absent: list[str]) -> tuple[str, str]:
    if memory.scan.values is not None:
        return f"frontmatter has no {' or '.join(absent)}", "add it"
    if not _has_hidden_frontmatter(memory):
        return "no frontmatter", "give it a name, a description and a type"
    if "\r" in memory.text and "\n" not in memory.text:
        return "its lines end in a bare CR, which hides the frontmatter", "save it with LF or CRLF"
    return "frontmatter is not between two `---` lines at the very top", "put it there"


def frontmatter_type(scope: LintScope) -> Iterator[Finding]:
    """The client knows four types of memory: user, feedback, project and reference.

    Example: `type: decision`.

    Remedy: choose the nearest of the four.
    """
    for memory in scope.snapshot.memories:
        kind = memory.value("type")
        if kind and kind not in TYPES:
            offset = max(0, memory.text.find(f"type: {kind}"))
            yield at(memory, offset, kind, f'type "{kind}" is not one of {", ".join(TYPES)}', "choose one")


def frontmatter_yaml(scope: LintScope) -> Iterator[Finding]:
    """The frontmatter is not valid YAML, or an unquoted ` #` turns the rest of the description into a comment.

    Example: `description: Deploys: never on Friday`.

    Remedy: `memkeeper fix` puts the value in quotes, if every other field then reads the same.
    """
    for memory in scope.snapshot.memories:
        if scope.snapshot.is_in_conflict(memory):
            continue
        faulty = faulty_fields(memory.text, memory.scan.fields)
        is_fixable = bool(faulty) and can_quote(memory.text, faulty)
        for field in faulty:
            finding = at(memory, field.start, field.key, f"the {field.key} needs quotes", "add them")
            if is_fixable:
                fix = Fix(True, requoted(field), field.start, field.end)
                finding = finding._replace(advice="run `memkeeper fix`", fix=fix)
            yield finding
        if memory.scan.yaml_error and not faulty:
            yield at(memory, 0, memory.name, f"frontmatter is not valid YAML: {memory.scan.yaml_error}", "correct it")
