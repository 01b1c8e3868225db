"""Notes on the repository's decision records."""

import os
from collections.abc import Iterator

from memkeeper.lint.findings import Finding, at
from memkeeper.lint.scope import LintScope


def decision_no_status(scope: LintScope) -> Iterator[Finding]:
    """A decision record has no status, so a reader cannot tell whether it still stands.

    Example: 0003-use-postgres.md has Context and Decision, and nothing more.

    Remedy: add a `## Status` section that says Proposed, Accepted or Superseded.
    """
    for decision in scope.decisions:
        if not decision.status:
            yield at(decision.document, 0, str(decision.number), "no status can be read", "add a Status section")


def decision_broken_supersession(scope: LintScope) -> Iterator[Finding]:
    """A supersession names a record that does not exist, or only one of the two records mentions it.

    Example: record 7 supersedes record 3, which still says Accepted.

    Remedy: link them both ways. `memkeeper decision new TITLE --supersedes N` does that.
    """
    for decision in scope.decisions:
        for words, answer in (("supersedes", "superseded by"), ("superseded by", "supersedes")):
            for number, offset in decision.references(words).items():
                others = [other for other in scope.decisions if other.number == number]
                if not any(decision.number in other.references(answer) for other in others):
                    why = f'which does not say "{answer} {decision.number}"' if others else "which does not exist"
                    yield at(decision.document, offset, str(number), f"{words} {number}, {why}", "correct it")
        if decision.status.lower().startswith("superseded") and not decision.references("superseded by"):
            yield at(decision.document, 0, str(decision.number), "superseded, but not by any record", "name it")


def decision_repeated_number(scope: LintScope) -> Iterator[Finding]:
    """Two decision records have one number, as happens when two branches each add the next.

    Example: 0004-use-redis.md and 0004-drop-ie11.md.

    Remedy: give the later one a free number.
    """
    first: dict[int, str] = {}
    for number, document in scope.decisions:
        if first.setdefault(number, document.name) != document.name:
            yield at(document, 0, str(number), f"has the number of {os.path.basename(first[number])}", "renumber it")


def decision_no_pointer(scope: LintScope) -> Iterator[Finding]:
    """No instruction file mentions the folder of decision records, so Claude has no reason to read them.

    Example: docs/decisions/ holds twelve records, and CLAUDE.md never names it.

    Remedy: add a line to CLAUDE.md, such as "Before changing the design, read docs/decisions/".
    """
    if scope.decisions and scope.project:
        folder = os.path.relpath(os.path.dirname(scope.decisions[0].document.name), scope.project.root)
        folder = folder.replace(os.sep, "/")
        if not any(folder in item.text for item in scope.instructions):
            path = os.path.join(scope.project.root, "CLAUDE.md")
            yield Finding(path, 1, folder, f"nothing points Claude to {folder}/", "add a line that does")
