"""Record that memories were re-checked and still hold, or that the person has to decide."""

from memkeeper.core.state import folder_state, make_private_dir
from memkeeper.lint.rules import RULES
from memkeeper.lint.runner import every_finding
from memkeeper.lint.scope import LintScope
from memkeeper.memory.entries import plain
from memkeeper.memory.kept import Kept, encode_kept, kept_path, load_kept, passage_checksums
from memkeeper.memory.plan import Plan
from memkeeper.repair import report


def keep(plan: Plan, scope: LintScope, names: list[str], unsure: str | None) -> None:
    """With `unsure`, nothing is settled: the leads stay for whoever decides."""
    kept = {name: entry for name, entry in load_kept(plan.folder).items() if name not in names}
    settled = {} if unsure else _findings_to_settle(scope, names)
    head = scope.project.git.head if scope.project else ""
    for name in names:
        memory = plan.snapshot.documents[name]
        passages = [] if unsure else passage_checksums(memory)
        kept[name] = Kept(memory.checksum, plan.now, [], sorted(settled.get(name, ())), head, bool(unsure), passages)
        plan.steps.append(f"Kept {name}, as unsure" if unsure else f"Kept {name}")
    make_private_dir(folder_state(plan.folder))
    plan.write_outside(kept_path(plan.folder), encode_kept(kept))
    if unsure:
        report.add(plan, report.UNSURE, [f"- {plain(name)}: {plain(unsure)}" for name in names])


def _findings_to_settle(scope: LintScope, names: list[str]) -> dict[str, set[int]]:
    """As they would be had no memory been kept before."""
    scope.forget_kept()
    keys: dict[str, set[int]] = {name: set() for name in names}
    for finding in every_finding(scope, RULES.values()):
        for name in keys.keys() & {finding.file, finding.subject}:
            keys[name].add(finding.key)
    for name in keys.keys() & scope.judgements.keys():  # some leads are too weak for the lint
        keys[name].update(verdict.key for verdict in scope.judgements[name].verdicts)
    return keys
