"""What `status` knows of one memory folder."""

import os
from collections import Counter

from memkeeper.claude.folders import checkout_root
from memkeeper.cli.lock import lock_json
from memkeeper.core.text import DAY
from memkeeper.handoff.watch import find_handoff
from memkeeper.history.apply import up_to_date
from memkeeper.history.losses import lately_vanished
from memkeeper.history.reads import reads_of
from memkeeper.history.store import Store
from memkeeper.history.watch import history_path
from memkeeper.lint.findings import NOTE, PROBLEM
from memkeeper.lint.runner import checked_config, run
from memkeeper.lint.scope import LintScope
from memkeeper.memory.snapshot import Snapshot
from memkeeper.triggers.counts import RuleCounts

_OLDEST = 3
_WEEK = 7 * DAY


class Survey:
    def __init__(self, folder: str, launch: str | None) -> None:
        """`launch` is None for a folder whose project is not known."""
        self.folder = folder
        self.launch = launch
        self.vanished = _vanished(folder)
        self.snapshot = Snapshot.read(folder)
        self.scope = LintScope(self.snapshot, launch, checked_config(folder))
        findings = run(self.scope)
        self.problems = Counter(finding.rule for finding in findings if finding.severity == PROBLEM)
        self.notes = Counter(finding.rule for finding in findings if finding.severity == NOTE)
        self.rules = RuleCounts.of(self.scope.rules, self.scope.config)
        by_age = sorted(self.snapshot.memories, key=lambda memory: memory.mtime)
        self.oldest = by_age[:_OLDEST]
        self.saved_this_week = [memory.name for memory in reversed(by_age) if memory.mtime > self.scope.now - _WEEK]
        self.reads = reads_of(folder, [memory.name for memory in by_age])
        self.handoff = find_handoff(checkout_root(launch)) if launch else None

    def as_json(self) -> dict[str, object]:
        load = self.scope.index_load
        return {
            "folder": self.folder,
            "project": self.launch,
            "memories": len(self.snapshot.memories),
            "retired": len(self.snapshot.retired),
            "vanished": self.vanished,
            "index": {"lines": load.lines, "characters": load.units, "cut_lines": load.cut_lines},
            "rules": self.rules._asdict(),
            "problems": self.problems,
            "notes": self.notes,
            **self.scope.completeness(),
            "oldest": [{"file": memory.name, "modified": memory.mtime} for memory in self.oldest],
            "saved_this_week": self.saved_this_week,
            "read": [{"file": name, "time": time} for name, time in self.reads.times.items()],
            "unread": self.reads.unread,
            "reads_since": self.reads.since,
            "lock": lock_json(self.folder),
            "handoff": self.handoff,
        }


def _vanished(folder: str) -> list[str]:
    if not os.path.isdir(history_path(folder)):
        return []
    if not os.access(history_path(folder), os.W_OK):  # as in the client's sandbox
        return lately_vanished(Store(folder))
    with up_to_date(folder) as store:
        return lately_vanished(store)
