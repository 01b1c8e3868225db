"""Run the table of shell commands with a real Bash between the hooks, and count what came of them."""

import os
import re
import tempfile
from collections import Counter
from pathlib import Path

from measure import scratch_world

from support.commands import NAMES_THE_FOLDER, Scene, table


def outcome(line, is_locked):
    with tempfile.TemporaryDirectory() as scratch:
        scene = Scene(Path(scratch).resolve())
        os.environ.update(scene.environment)
        if is_locked:
            scene.lock()
        return scene.run(line)


def count(title, name, is_locked):
    lines = [line for line, may_run in table(name) if may_run]
    outcomes = {line: outcome(line, is_locked) for line in lines}
    print(f"{title}, {len(lines)} commands: {dict(Counter(outcomes.values()))}")
    for line, result in outcomes.items():
        is_needless = name == "harmless.txt" and result == "refused" and not re.search(NAMES_THE_FOLDER, line)
        if result == "lost" or is_needless:
            print(f"  {result}: {line}")


with scratch_world():
    count("Writes under a lock", "writes.txt", is_locked=True)
    count("Writes with no lock", "writes.txt", is_locked=False)
    count("Harmless under a lock", "harmless.txt", is_locked=True)
