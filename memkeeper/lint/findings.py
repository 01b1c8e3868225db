"""What a rule reports."""

import os
import zlib
from typing import NamedTuple

from memkeeper.claims.verdicts import Verdict
from memkeeper.memory.document import Document

PROBLEM = "problem"
NOTE = "note"


class Fix(NamedTuple):
    """Put `replacement` in place of the text from `start` to `end`."""

    safe: bool
    replacement: str
    start: int
    end: int

    @property
    def command(self) -> str:
        return "memkeeper fix" if self.safe else "memkeeper fix --unsafe"


class Finding(NamedTuple):
    file: str
    line: int
    subject: str
    fault: str  # what is wrong
    advice: str = ""  # what to do about it
    fix: Fix | None = None
    verdict: Verdict | None = None  # where it is about a claim
    severity: str = ""  # where it is not the rule's own; the runner fills in this and the next two
    rule: str = ""
    other_lines: tuple[int, ...] = ()  # where the file has the same subject again
    offset: int = 0

    @property
    def message(self) -> str:
        return f"{self.fault}; {self.advice}" if self.advice else self.fault

    @property
    def is_problem(self) -> bool:
        return self.severity == PROBLEM

    @property
    def is_in_instructions(self) -> bool:
        return os.path.isabs(self.file)

    @property
    def key(self) -> int:
        """The same for as long as the reason for the finding is."""
        if self.verdict:
            return self.verdict.key
        return zlib.crc32(ascii((self.rule, self.subject)).encode())

    def as_json(self) -> dict[str, object]:
        return {
            "rule": self.rule,
            "severity": self.severity,
            "file": self.file,
            "line": self.line,
            "subject": self.subject,
            "message": self.message,
            "fix": self.fix and {"safe": self.fix.safe, "replacement": self.fix.replacement},
            "evidence": self.verdict and self.verdict.evidence.as_json(),
            "other_lines": list(self.other_lines),
        }


def at(document: Document, offset: int, subject: str, fault: str, advice: str = "", fix: Fix | None = None) -> Finding:
    line = document.line_number(offset) if offset else 1
    return Finding(document.name, line, subject, fault, advice, fix, offset=offset)
