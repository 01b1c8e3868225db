"""A locked memory folder to try shell commands on, with the guard and with a real Bash."""

import json
import os
import re
import subprocess
import tarfile

from memkeeper.claude.events import Event
from memkeeper.claude.folders import slug
from memkeeper.lock import guard, transitions
from memkeeper.lock.record import Holder
from memkeeper.moments.credentials import refuse_credentials

from support.world import CHECKOUT, contents, write


def table(name):
    """Each command in a file of tests/data/commands, and whether it may be run."""
    text = (CHECKOUT / "tests/data/commands" / name).read_text(encoding="utf-8")
    runnable, _, rest = text.partition("\n# Not run")
    return [(line, True) for line in runnable.splitlines()[1:]] + [(line, False) for line in rest.splitlines()[1:]]


class Scene:
    """Its paths have no spaces, so that commands need not quote them. Apply `environment` before `lock`."""

    def __init__(self, root):
        home = root / "home"
        self.project = home / "shop"
        self.outside = root / "out"
        self.memory = home / ".claude/projects" / slug(str(self.project)) / "memory"
        self.environment = {"HOME": str(home), "CLAUDE_CONFIG_DIR": str(home / ".claude"), "TMPDIR": str(self.outside)}
        for name in ("MEMORY.md", "a.md", "b.md", "a b.md", "sub/d.md"):
            write(self.memory / name, "a rule\na reason\n", age_days=3)
        (self.memory / "empty").mkdir()
        write(self.memory.parent / "s.jsonl", "{}", age_days=60)
        write(self.project / "a.md", "the project's\n")
        (self.project / "link").symlink_to(self.memory)
        with tarfile.open(write(self.outside / "x.tar", ""), "w") as archive:
            archive.add(write(self.outside / "x.md", "p\n"), "x.md")

    def lock(self):
        transitions.acquire(str(self.memory), Holder("holder"), "a test", "explicit")

    def spell(self, line):
        paths = {"M": str(self.memory), "OUT": str(self.outside)}
        return re.sub(r"(?<![\w%])(M|OUT)\b", lambda name: paths[name[0]], line).replace("⏎", "\n")

    def reply(self, line, tool="Bash"):
        call = {"tool_name": tool, "tool_input": {"command": self.spell(line)}}
        event = Event(json.dumps({"session_id": "other", "cwd": str(self.project), **call}).encode())
        return guard.check(event, refuse_credentials)

    def denies(self, line, tool="Bash"):
        return "hookSpecificOutput" in (self.reply(line, tool) or {})

    def is_changed_by(self, line):
        before = contents(self.memory, times=True)
        environment = {"PATH": os.environ["PATH"], **self.environment}
        command = ["bash", "-c", self.spell(line)]
        subprocess.run(command, cwd=self.project, env=environment, input=b"", capture_output=True, timeout=30)
        return contents(self.memory, times=True) != before
