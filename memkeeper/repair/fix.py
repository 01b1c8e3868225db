"""Apply the fixes that findings carry."""

import os
from collections import defaultdict
from collections.abc import Collection

from memkeeper.core.paths import is_inside
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import RULES
from memkeeper.lint.runner import every_finding
from memkeeper.lint.scope import LintScope
from memkeeper.memory.listing import list_memories
from memkeeper.memory.plan import Plan, Splice
from memkeeper.memory.snapshot import INDEX

_SPLICING = ["index-broken-link", "path-moved", "path-missing", "link-misspelt", "frontmatter-yaml"]


def fix(plan: Plan, scope: LintScope, unsafe: bool = False, instructions: bool = False) -> None:
    by_file = defaultdict(list)
    for finding in every_finding(scope, (RULES[name] for name in _SPLICING)):
        if finding.fix and (finding.fix.safe or unsafe):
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
        plan.steps += map(_step, findings)
    # Afterwards, so that a mended link or description counts.
    list_orphans(plan, scope)
    mend_graph_index(plan, scope, dead=())


def _splices(findings: list[Finding]) -> list[Splice]:
    return [(finding.fix.start, finding.fix.end, finding.fix.replacement) for finding in findings if finding.fix]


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
    """Of the entries whose entity is gone, those in `dead` are taken out. None stands for all."""
    snapshot = plan.snapshot
    if not every_finding(scope.of(snapshot), [RULES["graph-index"]]):
        return
    from memkeeper.graph.index import GRAPH_INDEX, repair_graph_index

    indexes = [snapshot.documents[name] for name in (INDEX, GRAPH_INDEX) if name in snapshot.documents]
    if not any(map(snapshot.is_in_conflict, indexes)):
        repair_graph_index(plan, dead)


def _is_editable_instruction(scope: LintScope, path: str) -> bool:
    if not scope.project or path not in scope.instruction_documents:
        return False
    with open(path, "rb") as file:  # bytes that are not UTF-8 were replaced on reading, and would be lost
        is_exact = file.read() == scope.instruction_documents[path].text.encode()
    return is_exact and is_inside(os.path.realpath(path), scope.project.root)


def _step(finding: Finding) -> str:
    where = f"{finding.file}:{finding.line}"
    if finding.rule == "frontmatter-yaml" or not finding.fix:
        return f"Quoted the {finding.subject} in {where}"
    return f"Changed {finding.subject} to {finding.fix.replacement} in {where}"
