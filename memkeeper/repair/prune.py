"""Propose edits, merges and retirements, each with its evidence. Deciding is for the person."""

import re
from collections import defaultdict
from typing import NamedTuple

from memkeeper.claims.origins import written_by_its_dates
from memkeeper.claims.standing import FINE, Standing
from memkeeper.claims.wording import cited, explained
from memkeeper.core import utf8
from memkeeper.core.errors import Refused
from memkeeper.core.text import DAY
from memkeeper.lint.findings import Finding
from memkeeper.lint.scope import LintScope
from memkeeper.markdown.frontmatter import body_start
from memkeeper.memory.document import Document
from memkeeper.memory.passages import wording
from memkeeper.memory.plan import Plan
from memkeeper.memory.superseded import named_successor

_FINISHED = ("all-done", "deadline-passed", "repeats-instructions", "superseded")
_SHORT = 600  # characters: a longer memory has more to it than one passed date
_NAMED_AS_A_COPY = r"(?i)[-_ ](?:copy|new|dup\w*|v?\d{1,2}|\(\d+\))$"
_REWORKS_SHOWN = 3


class Proposal(NamedTuple):
    action: str  # edit, merge or retire
    file: str
    into: str  # the memory that takes its place
    evidence: list[str]
    lines: list[int]  # those to look at

    def __str__(self) -> str:
        if self.action == "merge":
            return f"merge {self.file} into {self.into}"
        return f"{self.action} {self.file}"


def proposals(scope: LintScope, findings: list[Finding]) -> list[Proposal]:
    """Most stale memories are partly true, so those are to be edited. Age is no evidence."""
    open_names = {document.name for document in (*scope.snapshot.indexes, *scope.snapshot.memories)}
    open_names -= {name for name, kept in scope.kept.items() if kept.unsure}  # those wait for the person
    edits = [_edit(one) for one in scope.standings() if one.verdict != FINE and one.file in open_names]
    pending = [finding for finding in findings if finding.file in open_names]
    twins = [_for_twins(scope, finding) for finding in pending if finding.rule in ("duplicate", "negated-twin")]
    finished = defaultdict(list)
    for finding in pending:
        if finding.rule in _FINISHED:
            finished[finding.file].append(finding)
    retirements = [_retirement(scope, name, found) for name, found in finished.items()]
    return _one_of_each([*edits, *twins, *retirements])


def _one_of_each(found: list[Proposal]) -> list[Proposal]:
    """A memory with two reasons for an edit is opened once, with the evidence of both."""
    joined: dict[str, Proposal] = {}
    for proposal in found:
        first = joined.setdefault(str(proposal), proposal)
        if first is not proposal:
            lines = sorted({*first.lines, *proposal.lines})
            joined[str(proposal)] = first._replace(evidence=first.evidence + proposal.evidence, lines=lines)
    return list(joined.values())


def _edit(standing: Standing) -> Proposal:
    evidence = [f"line {one.line}: {one.verdict.claim.subject} {explained(one.verdict)}" for one in standing.leads]
    evidence += [f"{cited(one.commit)} changed {', '.join(one.files)}" for one in standing.reworks[:_REWORKS_SHOWN]]
    return Proposal("edit", standing.file, "", evidence, sorted({lead.line for lead in standing.leads}))


def _for_twins(scope: LintScope, finding: Finding) -> Proposal:
    """A merge only where one has every sentence of the other: a negated correction looks like a twin too."""
    pair = [scope.snapshot.documents[name] for name in (finding.file, finding.subject)]
    fewer, more = sorted(map(_sentences, pair), key=len)
    if finding.rule != "duplicate" or not fewer <= more:
        return Proposal("edit", finding.file, "", [f"{finding.fault}, and may contradict it: read both"], [])
    original, copy = sorted(pair, key=lambda memory: _lateness(scope, memory, pair))
    return Proposal("merge", copy.name, original.name, [f"{finding.file} is {finding.fault}"], [])


def _sentences(memory: Document) -> set[str]:
    start = body_start(memory.text)
    return {wording(memory.text[one.start : one.end]) for one in memory.passages if one.start >= start}


def _lateness(scope: LintScope, memory: Document, pair: list[Document]) -> tuple[float, ...]:
    """The original is the one that links and habits lead to. Each sign counts only where those before it tie."""
    others = [other.stem for other in pair if other is not memory]
    is_named_as_copy = re.sub(_NAMED_AS_A_COPY, "", memory.stem) in others
    targets = [target for _, _, target in scope.snapshot.index_links()]
    place = targets.index(memory.name) if memory.name in targets else len(targets)
    return is_named_as_copy, memory.name not in targets, written_by_its_dates(memory) // DAY, place, memory.mtime


def _retirement(scope: LintScope, name: str, findings: list[Finding]) -> Proposal:
    is_all_over = any(finding.rule != "deadline-passed" for finding in findings)
    action = "retire" if is_all_over or len(scope.snapshot.documents[name].body) <= _SHORT else "edit"
    evidence = list(dict.fromkeys(finding.fault for finding in findings))
    successor = named_successor(scope.snapshot, scope.snapshot.documents[name])
    return Proposal(action, name, successor, evidence, sorted({finding.line for finding in findings}))


def rewrite(plan: Plan, before: Document, edited: bytes) -> None:
    """Put in what came back from the person's editor."""
    current = plan.snapshot.documents.get(before.name)
    text = utf8.decode(edited, f"What the editor saved for {before.name}")
    if not current or current.text != before.text:
        raise Refused(
            f"{before.name} changed while you were editing it, so nothing was changed.", f"Yours was:\n{text}"
        )
    plan.rewrite(before.name, text)
    plan.steps.append(f"Edited {before.name}")
