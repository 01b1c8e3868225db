"""Bring the indexes in line with the folder."""

from collections.abc import Iterator

from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import RULES
from memkeeper.lint.runner import run
from memkeeper.markdown.records import Link
from memkeeper.memory.document import Document
from memkeeper.memory.entries import plain
from memkeeper.memory.listing import entry_span, stands_alone
from memkeeper.memory.plan import Plan, Splice
from memkeeper.repair import report
from memkeeper.repair.fix import list_orphans

_WHY = {"index-broken-link": "dead", "index-lists-retired": "retired", "index-repeated-entry": "repeated"}


def repair_indexes(plan: Plan, check: Check, unattended: bool = False) -> None:
    # One rule at a time, since a mended link can turn out to be a repeat.
    for rule in _WHY:
        snapshot = plan.snapshot
        findings = {(f.file, f.line, f.subject): f for f in run(check.of(snapshot), [RULES[rule]])}
        for index in snapshot.indexes:
            if findings and plan.can_edit(index.name):
                plan.edit(index, _mended(plan, index, findings, unattended))
    list_orphans(plan, check)


def _mended(
    plan: Plan, index: Document, findings: dict[tuple[str, int, str], Finding], unattended: bool
) -> Iterator[Splice]:
    snapshot, taken_out = plan.snapshot, []
    for link, target in snapshot.pointers(index):
        finding = findings.get((index.name, index.line_number(link.start), link.target))
        if not finding:
            continue
        if finding.fix and finding.fix.safe:
            plan.steps.append(f"Changed {link.target} to {finding.fix.replacement} in {index.name}")
            yield finding.fix.start, finding.fix.end, finding.fix.replacement
        elif unattended and _is_doubtful(index, link, target, finding.rule):
            continue
        elif splice := _without(index, link, finding.rule, stands_alone(snapshot, index, link, {target})):
            why = _WHY[finding.rule]
            taken_out.append(f"- {plain(index.name)}, {why}: {report.quoted(index.text[splice[0] : splice[1]])}")
            plan.steps.append(f"Took the {why} link to {link.target} out of {index.name}")
            yield splice
    report.add(plan, report.ENTRIES, taken_out)


def _is_doubtful(index: Document, link: Link, target: str, rule: str) -> bool:
    """A link that leaves the folder may be to a drive that is not mounted. A repeat may say something new."""
    if rule == "index-repeated-entry":
        return index.text.count(index.text[slice(*entry_span(index, link))].strip()) < 2
    return not target.endswith(".md") or target.startswith(("/", "../", "~")) or ":" in target


def _without(index: Document, link: Link, rule: str, whole_entry: bool) -> Splice | None:
    if whole_entry:
        return *entry_span(index, link), ""
    return None if rule == "index-repeated-entry" else (link.start, link.end, link.label)  # the sentence stays
