"""How often each trigger has stopped a call, and how often Claude went on regardless.

Hooks of several sessions write at once, so each adds one line to the end of a file. It holds no text of any call.
"""

import contextlib
import json
import os
from collections import Counter, defaultdict

from memkeeper.core import state
from memkeeper.triggers.trigger import Trigger

STOPPED = "stopped"  # a call was refused or put to the person, or a prompt brought the rule
OVERRIDDEN = "overridden"
TIMED_OUT = "timed_out"
_FILE = "triggers.jsonl"
_OLDER_FILE = "triggers-older.jsonl"
_MAX_BYTES = 256 * 1024  # of each of the two files


def add(folder: str, rule: str, trigger: Trigger, outcome: str) -> None:
    path = state.folder_state(folder, _FILE)
    with contextlib.suppress(OSError):  # a count is not worth a fault
        state.make_private_dir(os.path.dirname(path))
        with open(path, "ab") as file:
            file.write(state.encode_record({"rule": rule, "trigger": trigger.key, "outcome": outcome}))
        if os.path.getsize(path) > _MAX_BYTES:
            os.replace(path, state.folder_state(folder, _OLDER_FILE))


class Tally:
    def __init__(self, folder: str) -> None:
        self._counts: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        for name in (_OLDER_FILE, _FILE):
            with contextlib.suppress(OSError), open(state.folder_state(folder, name), "rb") as file:
                for line in file:
                    self._count(line)

    def _count(self, line: bytes) -> None:
        with contextlib.suppress(ValueError, KeyError, TypeError):  # a line that a crash cut short
            record = json.loads(line)
            self._counts[record["rule"], record["trigger"]][record["outcome"]] += 1

    def of(self, rule: str, trigger: Trigger) -> Counter[str]:
        return self._counts[rule, trigger.key]
