"""Rules on each file by itself: can it be read, and is its frontmatter sound?"""

from collections.abc import Iterator

from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding, Fix, at
from memkeeper.markdown.frontmatter import needs_quotes, requoted

TYPES = ("user", "feedback", "project", "reference")


def unreadable(check: Check) -> Iterator[Finding]:
    """The file is not UTF-8, is larger than 8 MiB, is a link to nothing or cannot be opened, so it is not checked.

    Example: a memory saved as UTF-16 by a redirect in Windows PowerShell 5.

    Remedy: save it as UTF-8, split it, or mend the link or the permission.
    """
    for name, why in check.snapshot.faults.items():
        advice = "save it as UTF-8" if why.startswith("not UTF-8") else "mend it or move it out of the folder"
        yield Finding(name, 1, name, f"cannot be read: {why}; {advice}")


def secret(check: Check) -> Iterator[Finding]:
    """The file holds a credential, which is sent to the model whenever the file is read.

    Only formats that issuers publish are matched. The value is never printed.

    Example: a GitHub token pasted into a memory about CI.

    Remedy: revoke it, edit it out, then run `memkeeper purge FILE` to clear it from the history.
    """
    for document in (*check.snapshot.documents.values(), *check.instruction_documents.values()):
        for start, _, kind in document.scan.secrets:
            yield at(document, start, kind, f"holds a credential ({kind}); revoke it and edit it out")


def frontmatter_missing(check: Check) -> Iterator[Finding]:
    """A memory needs `name`, `description` and `type` in its frontmatter: Claude goes by them to find it again.

    Example: a file that starts straight with its text.

    Remedy: add the three keys between two `---` lines at the very top. `type` may sit under `metadata`.
    """
    for memory in check.snapshot.memories:
        if memory.is_readme:
            continue
        if memory.scan.values is None:
            yield at(memory, 0, memory.name, _why_no_frontmatter(memory.text))
        elif absent := [key for key in ("name", "description", "type") if not memory.value(key)]:
            yield at(memory, 0, memory.name, f"frontmatter has no {' or '.join(absent)}; add it")


def _why_no_frontmatter(text: str) -> str:
    if not text.lstrip("\ufeff \t\r\n").startswith("---"):
        return "no frontmatter; give it a name, a description and a type"
    if "\r" in text and "\n" not in text:
        return "its lines end in a bare CR, which hides the frontmatter; save it with LF or CRLF"
    return "frontmatter is not between two `---` lines at the very top; put it there"


def frontmatter_type(check: Check) -> Iterator[Finding]:
    """The client knows four types of memory: user, feedback, project and reference.

    Example: `type: decision`.

    Remedy: choose the nearest of the four.
    """
    for memory in check.snapshot.memories:
        if (kind := memory.value("type")) and kind not in TYPES:
            offset = max(0, memory.text.find(f"type: {kind}"))
            yield at(memory, offset, kind, f'type "{kind}" is not one of {", ".join(TYPES)}; choose one')


def frontmatter_yaml(check: Check) -> Iterator[Finding]:
    """The frontmatter is not valid YAML, or an unquoted ` #` turns the rest of the description into a comment.

    Example: `description: Deploys: never on Friday`.

    Remedy: `memkeeper fix` puts the value in quotes.
    """
    for memory in check.snapshot.memories:
        faulty = [field for field in memory.scan.fields if needs_quotes(field)]
        for field in faulty:
            # An indented line below may continue the value, and quotes would then break it.
            continued = memory.text.startswith((" ", "\t"), memory.line_span(field.start)[1])
            fix = None if continued else Fix(True, requoted(field), field.start, field.end)
            advice = "run `memkeeper fix`" if fix else "add them"
            yield at(memory, field.start, field.key, f"the {field.key} needs quotes; {advice}", fix)
        if memory.scan.yaml_error and not faulty:
            yield at(memory, 0, memory.name, f"frontmatter is not valid YAML: {memory.scan.yaml_error}; correct it")
