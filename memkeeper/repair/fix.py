"""Apply the fixes that findings carry."""

import os
from collections import defaultdict
from collections.abc import Collection

from memkeeper.core import utf8
from memkeeper.core.paths import is_inside
from memkeeper.graph.index import GRAPH_INDEX, repair_graph_index
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import RULES
from memkeeper.lint.runner import every_finding
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.remarks import find_remarks
from memkeeper.markdown.splices import Splice
from memkeeper.memory.listing import list_memories
from memkeeper.memory.plan import Plan
from memkeeper.memory.snapshot import INDEX

# Two rounds, because quoting a description and adding a remark to it would overlap.
_ROUNDS = (["frontmatter-yaml"], ["index-broken-link", "path-moved", "path-missing", "link-misspelt"])


def fix(plan: Plan, scope: LintScope, unsafe: bool = False, instructions: bool = False) -> None:
    for rules in _ROUNDS:
        scope = scope.of(plan.snapshot)
        findings = every_finding(scope, (RULES[name] for name in rules))
        fixable = [finding for finding in findings if finding.fix and (finding.fix.safe or unsafe)]
        _apply(plan, scope, fixable, instructions)
    # Afterwards, so that a mended link or description counts.
    list_orphans(plan, scope)
    mend_graph_index(plan, scope, dead=())


def _apply(plan: Plan, scope: LintScope, fixable: list[Finding], instructions: bool) -> None:
    by_file = defaultdict(list)
    for finding in fixable:
        by_file[finding.file].append(finding)
    for name, findings in by_file.items():
        document = scope.document(name)
        assert document
        if scope.snapshot.is_in_conflict(document):
            continue
        if not os.path.isabs(name) and plan.can_edit(name):
            plan.edit(document, _splices(findings))
        elif instructions and _is_editable_instruction(scope, name):
            plan.edit_outside(document, _splices(findings))
        else:
            continue
        plan.steps += dict.fromkeys(map(_step, findings))


def _splices(findings: list[Finding]) -> list[Splice]:
    """A link whose text spells out its target names the path twice, and gets one remark."""
    fixes = dict.fromkeys(finding.fix for finding in findings if finding.fix)
    return [(fix.start, fix.end, fix.replacement) for fix in fixes]


def list_orphans(plan: Plan, scope: LintScope) -> None:
    found = every_finding(scope.of(plan.snapshot), [RULES["index-orphan"]])
    orphans = {finding.file for finding in found if finding.fix}
    why_not = plan.snapshot.faults.get(INDEX)
    if orphans and not plan.can_edit(INDEX):
        why_not = why_not or "a link out of the folder"
    if not why_not:
        list_memories(plan, orphans)
        return
    step = f"{INDEX} was left as it is: {why_not}."
    if step not in plan.steps:
        plan.steps.append(step)


def mend_graph_index(plan: Plan, scope: LintScope, dead: Collection[str] | None) -> None:
    """Repair the graph's index. `dead` names the missing entities whose entries may go, and None means all."""
    snapshot = plan.snapshot
    if not every_finding(scope.of(snapshot), [RULES["graph-index"]]):
        return
    indexes = [snapshot.documents[name] for name in (INDEX, GRAPH_INDEX) if name in snapshot.documents]
    if not any(map(snapshot.is_in_conflict, indexes)):
        repair_graph_index(plan, dead)


def _is_editable_instruction(scope: LintScope, path: str) -> bool:
    if not scope.project or path not in scope.instruction_documents:
        return False
    try:
        is_exact = utf8.read(path) == scope.instruction_documents[path].text
    except utf8.NotUtf8:  # the bad bytes were replaced on reading, and would be lost
        return False
    return is_exact and is_inside(os.path.realpath(path), scope.project.root)


def _step(finding: Finding) -> str:
    where = f"{finding.file}:{finding.line}"
    if finding.rule == "frontmatter-yaml" or not finding.fix:
        return f"Quoted the {finding.subject} in {where}"
    if not finding.fix.replacement:
        return f"Took the remark off {finding.subject} in {where}, as it has that name again"
    if find_remarks(finding.fix.replacement):
        return f"Noted {finding.subject}{finding.fix.replacement} in {where}"
    return f"Changed {finding.subject} to {finding.fix.replacement} in {where}"
