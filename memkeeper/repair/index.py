"""Bring the indexes in line with the folder."""

from collections.abc import Collection, Iterator

from memkeeper.core.text import some
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import RULES
from memkeeper.lint.runner import every_finding
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.inline import Link
from memkeeper.markdown.splices import Splice
from memkeeper.memory.document import Document, is_named_like_index
from memkeeper.memory.entries import plain
from memkeeper.memory.listing import entry_span, stands_alone
from memkeeper.memory.plan import Plan
from memkeeper.repair import report
from memkeeper.repair.fit import fit
from memkeeper.repair.fix import list_orphans, mend_graph_index

_WHY = {"index-broken-link": "dead", "index-lists-retired": "retired", "index-repeated-entry": "repeated"}


def repair_indexes(plan: Plan, scope: LintScope, deleted: Collection[str] | None = None) -> None:
    """For an unattended run, `deleted` names the memories that the history saw being deleted.

    Such a run takes out only their entries and exact repeats.
    """
    # One rule at a time, since a mended link can turn out to be a repeat.
    for rule in _WHY:
        snapshot = plan.snapshot
        found = every_finding(scope.of(snapshot), [RULES[rule]])
        findings = {(finding.file, finding.line, finding.subject): finding for finding in found}
        for index in snapshot.indexes if findings else ():
            if plan.can_edit(index.name) and not snapshot.is_in_conflict(index):
                plan.edit(index, _mended(plan, index, findings, deleted))
    list_orphans(plan, scope)
    mend_graph_index(plan, scope, deleted)


def say_what_stays_unlisted(plan: Plan, scope: LintScope) -> None:
    found = every_finding(scope.of(plan.snapshot), [RULES["index-orphan"]])
    unlisted = [finding.file for finding in found if not finding.is_problem]
    if unlisted:
        plan.steps.append(f"Did not list logs, drafts or memories that were put aside: {some(unlisted)}")


def fit_unless_in_conflict(plan: Plan) -> None:
    if any(map(plan.snapshot.is_in_conflict, plan.snapshot.indexes)):
        plan.steps.append("No lines were moved, as an index is in conflict.")
    else:
        fit(plan)


def _mended(
    plan: Plan, index: Document, findings: dict[tuple[str, int, str], Finding], deleted: Collection[str] | None
) -> Iterator[Splice]:
    snapshot = plan.snapshot
    taken_out = []
    for link, target in snapshot.pointers(index):
        finding = findings.get((index.name, index.line_number(link.start), link.target))
        if not finding:
            continue
        if finding.fix and finding.fix.safe:
            plan.steps.append(f"Changed {link.target} to {finding.fix.replacement} in {index.name}")
            yield finding.fix.start, finding.fix.end, finding.fix.replacement
            continue
        is_whole_entry = stands_alone(snapshot, index, link, {target})
        has_moved = (
            finding.verdict is not None and finding.verdict.evidence.change == "renamed"
        )  # it wants its new name
        if has_moved or (
            deleted is not None and not (is_whole_entry and _is_proven(index, link, target, finding, deleted))
        ):
            continue
        splice = _without(index, link, finding.rule, is_whole_entry)
        if splice:
            why = _WHY[finding.rule]
            taken_out.append(f"- {plain(index.name)}, {why}: {report.quoted(index.quote(splice[0], splice[1]))}")
            plan.steps.append(f"Took the {why} link to {link.target} out of {index.name}")
            yield splice
    report.add(plan, report.ENTRIES, taken_out)


def _is_proven(index: Document, link: Link, target: str, finding: Finding, deleted: Collection[str]) -> bool:
    if not is_named_like_index(index.name):  # it may be a memory that happens to be a list
        return False
    if finding.rule == "index-repeated-entry":
        start, end = entry_span(index, link)
        entry = index.text[start:end].rstrip()
        return any(f"\n{entry}{line_end}" in f"\n{index.text[:start]}" for line_end in ("\n", "\r\n"))
    return finding.rule == "index-broken-link" and target in deleted


def _without(index: Document, link: Link, rule: str, is_whole_entry: bool) -> Splice | None:
    if is_whole_entry or link.is_definition:
        return *entry_span(index, link), ""
    if rule == "index-repeated-entry":
        return None
    return link.start, link.end, link.label  # the sentence stays
