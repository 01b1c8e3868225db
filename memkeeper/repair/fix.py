"""Apply the fixes that findings carry."""

import os
from collections import defaultdict

from memkeeper.claude.folders import is_inside
from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding
from memkeeper.lint.rules import RULES
from memkeeper.lint.runner import run
from memkeeper.memory.listing import list_memories
from memkeeper.memory.plan import Plan, spliced
from memkeeper.memory.snapshot import INDEX

_SPLICING = ["index-broken-link", "path-moved", "path-missing", "link-misspelt", "frontmatter-yaml"]


def fix(plan: Plan, check: Check, unsafe: bool = False, instructions: bool = False) -> None:
    by_file = defaultdict(list)
    for finding in run(check, (RULES[name] for name in _SPLICING)):
        if finding.fix and (finding.fix.safe or unsafe):
            by_file[finding.file].append(finding)
    for name, findings in by_file.items():
        splices = [(f.fix.start, f.fix.end, f.fix.replacement) for f in findings if f.fix]
        if not os.path.isabs(name) and plan.can_edit(name):
            plan.edit(check.snapshot.documents[name], splices)
        elif instructions and _is_editable_instruction(check, name):
            plan.write_outside(name, spliced(check.instruction_documents[name].text, splices))
        else:
            continue
        plan.steps += map(_step, findings)
    # Afterwards, so that a mended link or description counts.
    list_orphans(plan, check)
    if run(check.of(plan.snapshot), [RULES["graph-index"]]):
        from memkeeper.graph.index import repair_graph_index

        repair_graph_index(plan)


def list_orphans(plan: Plan, check: Check) -> None:
    orphans = {finding.file for finding in run(check.of(plan.snapshot), [RULES["index-orphan"]])}
    why = plan.snapshot.faults.get(INDEX) or (orphans and not plan.can_edit(INDEX) and "a link out of the folder")
    if not why:
        list_memories(plan, orphans)
    elif (step := f"{INDEX} was left as it is: {why}.") not in plan.steps:
        plan.steps.append(step)


def _is_editable_instruction(check: Check, path: str) -> bool:
    if not check.files or path not in check.instruction_documents:
        return False
    with open(path, "rb") as file:  # bytes that are not UTF-8 were replaced on reading, and would be lost
        exact = file.read() == check.instruction_documents[path].text.encode()
    return exact and is_inside(os.path.realpath(path), check.files.root)


def _step(finding: Finding) -> str:
    where = f"{finding.file}:{finding.line}"
    if finding.rule == "frontmatter-yaml" or not finding.fix:
        return f"Quoted the {finding.subject} in {where}"
    return f"Changed {finding.subject} to {finding.fix.replacement} in {where}"
