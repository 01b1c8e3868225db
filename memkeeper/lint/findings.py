"""What a rule reports."""

from typing import NamedTuple

from memkeeper.memory.document import Document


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
    message: str
    fix: Fix | None = None
    rule: str = ""  # the runner fills in these two
    severity: str = ""

    @property
    def gist(self) -> str:
        """The message without the advice at its end."""
        return self.message.rpartition("; ")[0] or self.message

    def as_json(self) -> dict[str, object]:
        fix = self.fix and {"safe": self.fix.safe, "replacement": self.fix.replacement}
        keys = ("rule", "severity", "file", "line", "subject", "message")
        return {**{key: getattr(self, key) for key in keys}, "fix": fix}


def at(document: Document, offset: int, subject: str, message: str, fix: Fix | None = None) -> Finding:
    return Finding(document.name, document.line_number(offset) if offset else 1, subject, message, fix)
