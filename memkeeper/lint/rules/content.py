"""Notes on what a memory says: reasons to re-check, retire or merge it."""

import os
import re
from collections.abc import Iterator
from datetime import date

from memkeeper.core.lazy_regex import lazy_regex
from memkeeper.core.text import DAY
from memkeeper.lint.deadlines import deadlines
from memkeeper.lint.findings import Finding, at
from memkeeper.lint.scope import LintScope
from memkeeper.lint.similar import Whole
from memkeeper.markdown.inline import covers
from memkeeper.memory.document import Document

_NEGATION = lazy_regex(r"(?i)\b(?:no|not|never)\b|n['’]t\b")


def old(scope: LintScope) -> Iterator[Finding]:
    """The memory has not been changed or re-checked for 60 days, or for as many as `days` or `--days` says.

    It is listed only when you ask for it with `--select` or `--days`.

    Example: a memory last written in March, read in June.

    Remedy: age says little, so start from `memkeeper review`. Read it, then update it,
    `memkeeper keep` it or `memkeeper retire` it.
    """
    for memory in scope.snapshot.memories:
        checked = scope.kept[memory.name].time if memory.name in scope.kept else 0
        days = (scope.now - max(memory.mtime, checked)) / DAY
        if days > scope.config.days:
            yield at(memory, 0, f"{days:.0f} days", f"unchanged for {days:.0f} days", "check that it still holds")


def deadline_passed(scope: LintScope) -> Iterator[Finding]:
    """The memory names a deadline that is now in the past. A date that records when something happened is not one.

    Example: "Merge freeze until 30 November 2026", read in December.

    Remedy: update it, or `memkeeper retire` it.
    """
    today = date.fromtimestamp(scope.now)
    for memory in scope.snapshot.memories:
        written = date.fromtimestamp(min(max(memory.mtime, DAY), scope.now))
        passed = [(offset, text) for offset, text, day in deadlines(memory.text, 0, written) if day < today]
        code = memory.markup.code if passed else []
        for offset, text in passed:
            if not covers(code, offset):
                yield at(memory, offset, text, f"the deadline {text} has passed", "update or retire this")


def all_done(scope: LintScope) -> Iterator[Finding]:
    """Every item of the memory's task list is ticked, so the work it tracks is over.

    Example: a migration plan whose four boxes are all `[x]`.

    Remedy: save what was learnt, then `memkeeper retire` it.
    """
    for memory in scope.snapshot.memories:
        if "[x]" in memory.text or "[X]" in memory.text:
            code = memory.markup.code
            items = re.finditer(r"(?m)^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[(.?)\](?![(\[])", memory.text)
            boxes = [box for box in items if not covers(code, box.start())]
            if len(boxes) > 1 and all(box[1] in ("x", "X") for box in boxes):
                yield at(memory, boxes[0].start(), memory.name, f"all {len(boxes)} tasks are done", "retire it")


def duplicate(scope: LintScope) -> Iterator[Finding]:
    """Two memories share 60% of their word pairs, or one holds the other. Only one of them will get updated.

    Example: no-friday-deploys.md and friday-release-rule.md.

    Remedy: read both. If they state one fact, run `memkeeper merge KEEP OTHER`.
    """
    for memory, other in scope.twins:
        if _negations(memory) == _negations(other):
            yield at(memory, 0, other.name, f"nearly the same as {other.name}", "read both: they may be one fact")


def negated_twin(scope: LintScope) -> Iterator[Finding]:
    """Two memories have nearly the same words, but one says "not", "no" or "never" more often. It may be a correction.

    Example: "Run migrations before a deploy", and "Do not run migrations before a deploy".

    Remedy: read both. If one replaces the other, run `memkeeper retire OLD --reason WHY --superseded-by NEW`.
    """
    for memory, other in scope.twins:
        if _negations(memory) != _negations(other):
            yield at(memory, 0, other.name, f"nearly the same as {other.name}", "read both: they may say the opposite")


def _negations(memory: Document) -> int:
    return len(_NEGATION.findall(memory.body))


def repeats_instructions(scope: LintScope) -> Iterator[Finding]:
    """The memory says only what an instruction file says, and that loads in every session anyway.

    Example: a memory that is one of CLAUDE.md's bullets.

    Remedy: `memkeeper retire` it, so that the rule is changed in one place.
    """
    always_loaded = {item.path for item in scope.instructions if not item.globs}
    for path, instructions in scope.instruction_documents.items():
        whole = Whole(instructions.text)
        for memory in scope.snapshot.memories if path in always_loaded else ():
            if whole.holds(memory.body):
                name = os.path.basename(path)
                yield at(memory, 0, path, f"only repeats {name}", "retire it")
