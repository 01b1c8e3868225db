"""Propose retirements and merges, each with its evidence. Deciding is for the person."""

from collections import defaultdict
from typing import NamedTuple

from memkeeper.lint.check import Check
from memkeeper.lint.findings import Finding

_FINISHED = ("all-done", "deadline-passed", "path-missing", "script-missing", "symbol-missing")


class Proposal(NamedTuple):
    action: str  # retire or merge
    file: str
    into: str
    evidence: list[str]

    def __str__(self) -> str:
        return f"merge {self.file} into {self.into}" if self.into else f"retire {self.file}"


def proposals(check: Check, findings: list[Finding]) -> list[Proposal]:
    """Strongest first. Age alone is evidence only against project memories: preferences do not expire."""
    memories = {memory.name: memory for memory in check.snapshot.memories if memory.name not in check.kept}
    merges, against = [], defaultdict(list)
    for finding in findings:
        if finding.file not in memories:
            continue
        if finding.rule == "duplicate":
            # The later and fuller one survives.
            pair = (check.snapshot.documents[name] for name in (finding.file, finding.subject))
            other, keep = sorted(pair, key=lambda memory: (int(memory.mtime), len(memory.text)))
            merges.append(Proposal("merge", other.name, keep.name, [f"{finding.file} is {finding.gist}"]))
        elif finding.rule in _FINISHED or (finding.rule == "old" and memories[finding.file].value("type") == "project"):
            against[finding.file].append(finding)
    ranked = sorted(against.items(), key=lambda item: all(finding.rule == "old" for finding in item[1]))
    return merges + [Proposal("retire", name, "", [*dict.fromkeys(f.gist for f in found)]) for name, found in ranked]
