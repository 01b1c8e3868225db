"""One cause is one finding."""

import posixpath
from collections.abc import Callable, Hashable

from memkeeper.core.text import some
from memkeeper.lint.findings import NOTE, Finding

ABOUT_A_SUBJECT = ("deadline-passed", "link-dangling", "link-misspelt")  # like a claim, wherever it stands


def one_for_each_cause(findings: list[Finding], has_index: bool) -> list[Finding]:
    by_subject = [_merged(group) for group in _grouped(findings, _subject)]
    by_removal = [_merged_names(group) for group in _grouped(_without_lodgers(by_subject), _removal)]
    unlisted = {finding.file for finding in by_removal if finding.rule == "index-orphan"}
    merged = [_as_note(finding) if _is_unread_anyway(finding, unlisted) else finding for finding in by_removal]
    return merged if has_index else [_merged_orphans(group) for group in _grouped(merged, _lack_of_an_index)]


def _grouped(findings: list[Finding], cause: Callable[[Finding], Hashable]) -> list[list[Finding]]:
    """A finding whose cause is None stays by itself."""
    groups: dict[Hashable, list[Finding]] = {}
    for place, finding in enumerate(findings):
        groups.setdefault(cause(finding) or place, []).append(finding)
    return list(groups.values())


def _subject(finding: Finding) -> Hashable:
    if finding.verdict or finding.rule in ABOUT_A_SUBJECT:
        return finding.file, finding.rule, finding.subject.rstrip("/")
    return None


def _without_lodgers(findings: list[Finding]) -> list[Finding]:
    """A name that went with its file adds nothing to the problem about that file, on the same line."""
    gone = {
        (finding.file, finding.line, posixpath.basename(finding.subject))
        for finding in findings
        if finding.rule == "path-missing" and finding.is_problem
    }
    return [finding for finding in findings if (finding.file, finding.line, _last_home(finding)) not in gone]


def _last_home(finding: Finding) -> str | None:
    if finding.verdict and finding.rule == "symbol-missing":
        return posixpath.basename(finding.verdict.evidence.place)
    return None


def _removal(finding: Finding) -> Hashable:
    """The names that one commit took out of one file."""
    if finding.verdict and finding.rule == "symbol-missing" and finding.verdict.evidence.commit:
        return finding.file, finding.severity, finding.verdict.evidence
    return None


def _lack_of_an_index(finding: Finding) -> Hashable:
    return finding.rule if finding.rule == "index-orphan" and finding.is_problem else None


def _merged(group: list[Finding]) -> Finding:
    """A problem speaks for the notes."""
    first = next((finding for finding in group if finding.is_problem), group[0])
    lines = {line for finding in group for line in (finding.line, *finding.other_lines)}
    return first._replace(other_lines=tuple(sorted(lines - {first.line})))


def _merged_names(group: list[Finding]) -> Finding:
    first, *others = group
    if not others:
        return first
    names = some((finding.subject for finding in others), 8)
    return _merged(group)._replace(fault=f"{first.fault}, and the same goes for {names}")


def _merged_orphans(group: list[Finding]) -> Finding:
    first, *others = group
    if not others:
        return first
    return first._replace(fault=f"there is no MEMORY.md to list it, or {some((other.file for other in others), 3)}")


def _is_unread_anyway(finding: Finding, unlisted: set[str]) -> bool:
    """A file that was never set up as a memory lacks both its entry and its frontmatter."""
    return finding.rule == "frontmatter-missing" and finding.file in unlisted


def _as_note(finding: Finding) -> Finding:
    return finding._replace(severity=NOTE)
