"""The lint's findings for people: by file at a terminal, and a line each anywhere else."""

import sys
from collections import Counter
from itertools import groupby

import click

from memkeeper.cli.output import say, say_gaps, screen_width, styled
from memkeeper.core.text import count, one_line, printable
from memkeeper.lint.findings import Finding
from memkeeper.lint.scope import LintScope

NOTES_SHOWN = 5  # for each rule
_EXCERPT = 100
_LEAD = 40  # characters shown before the subject


def say_report(scope: LintScope, findings: list[Finding], every_note: bool = False) -> None:
    shown = findings if every_note else _with_few_notes(findings)
    say_findings(scope, shown)
    hidden = _count_by_rule(findings) - _count_by_rule(shown)
    for rule, number in hidden.items():
        say(f"... and {number:,} more: memkeeper lint --select {rule}")
    _say_tally(scope, findings)
    say_gaps(scope.gaps)


def _count_by_rule(findings: list[Finding]) -> Counter[str]:
    return Counter(finding.rule for finding in findings)


def _with_few_notes(findings: list[Finding]) -> list[Finding]:
    notes: Counter[str] = Counter()
    shown = []
    for finding in findings:
        if finding.is_problem:
            shown.append(finding)
        elif notes[finding.rule] < NOTES_SHOWN:
            shown.append(finding)
            notes[finding.rule] += 1
    return shown


def _say_tally(scope: LintScope, findings: list[Finding]) -> None:
    problems = sum(finding.is_problem for finding in findings)
    notes = len(findings) - problems
    if findings:
        tally = f"{count(problems, 'problem')} and {count(notes, 'note')}"
    elif scope.gaps:
        tally = "Nothing found"
    else:
        tally = "Clean"
    memories = count(len(scope.snapshot.memories), "memory", "memories")
    colour = "yellow" if scope.gaps else "green"
    if problems:
        colour = "red"
    say(f"{tally}: {memories} in {scope.snapshot.folder}", colour)


def say_findings(scope: LintScope, findings: list[Finding]) -> None:
    if sys.stdout.isatty():
        _say_by_file(scope, findings)
        return
    for finding in findings:
        click.echo(f"{one_line(finding.file)}:{finding.line} {_rule(finding)} {one_line(finding.message, 600)}")


def _rule(finding: Finding) -> str:
    return styled(finding.rule, "red" if finding.is_problem else "yellow")


def _say_by_file(scope: LintScope, findings: list[Finding]) -> None:
    """The file with the worst finding comes first."""
    files = dict.fromkeys(finding.file for finding in findings)
    places = {file: place for place, file in enumerate(files)}
    in_order = sorted(findings, key=lambda finding: (places[finding.file], finding.line))
    for file, group in groupby(in_order, lambda finding: finding.file):
        say(one_line(scope.short_name(file)), "cyan")
        for finding in group:
            _say_with_line(scope, finding)
        say()


def _say_with_line(scope: LintScope, finding: Finding) -> None:
    label = "" if finding.is_problem else " (note)"
    click.echo(f"{finding.line:>5}  {_rule(finding)}{label}  {one_line(finding.fault, 600)}")
    excerpt = _excerpt(scope, finding)
    if excerpt:
        before, _, _ = excerpt.partition(finding.subject)
        margin = " " * screen_width(before)
        underline = "^" * screen_width(finding.subject)
        say(f"       | {excerpt}")
        say(f"       | {margin}{underline}")
    if finding.other_lines:
        numbers = ", ".join(map(str, finding.other_lines[:10]))
        say(f"       = again on line {numbers}")
    if finding.advice:
        say(f"       = {one_line(finding.advice)}")


def _excerpt(scope: LintScope, finding: Finding) -> str:
    """The part of the line around the subject. Empty for a finding on a file as a whole."""
    document = scope.document(finding.file)
    if not document or not finding.subject or finding.rule == "secret":
        return ""
    # Hidden before it is cut, or half of a credential would show.
    line = printable(document.quote_line(finding.line)).replace("\t", " ").strip()
    place = line.find(finding.subject)
    if place < 0:
        return ""
    if len(line) <= _EXCERPT:
        return line
    start = max(0, place - _LEAD)
    end = max(start + _EXCERPT, place + len(finding.subject))
    excerpt = line[start:end]
    if start > 0:
        excerpt = "…" + excerpt
    if end < len(line):
        excerpt += "…"
    return excerpt
