"""The rule on a memory that calls itself superseded."""

from collections.abc import Iterator

from memkeeper.lint.findings import Finding, at
from memkeeper.lint.scope import LintScope
from memkeeper.memory.superseded import named_successor, notice_of_supersession


def superseded(scope: LintScope) -> Iterator[Finding]:
    """The memory says at its top that it is superseded, and Claude can still be led to it.

    Example: a memory that opens with "Superseded by [[shipping]]".

    Remedy: `memkeeper retire FILE --superseded-by OTHER`, which also names the other memory beside every reference.
    """
    for memory in scope.snapshot.memories:
        notice = notice_of_supersession(memory)
        if notice is None:
            continue
        successor = named_successor(scope.snapshot, memory)
        fault = f"calls itself superseded by {successor}" if successor else "calls itself superseded"
        yield at(memory, notice, memory.name, fault, "retire it")
