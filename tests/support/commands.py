"""A memory folder to try shell commands on, between the hooks and with a real Bash."""

import json
import os
import re
import subprocess
import tarfile

from memkeeper.claude.events import Event, is_denial
from memkeeper.claude.folders import slug
from memkeeper.history.store import Store
from memkeeper.lock import transitions
from memkeeper.lock.record import Holder
from memkeeper.moments.after_call import after_call
from memkeeper.moments.before_call import before_call

from support.world import CHECKOUT, contents, write

# By its path, through the project's link to it, or by a wildcard that matches it.
NAMES_THE_FOLDER = r"\bM\b|\blink\b|projects/\*/\*$"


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
        write(self.outside / "tidy.sh", f"echo tidied >> {self.memory}/a.md\n")
        write(self.outside / "list.txt", f"{self.memory}/b.md\n")
        with tarfile.open(write(self.outside / "x.tar", ""), "w") as archive:
            archive.add(write(self.outside / "x.md", "p\n"), "x.md")

    def lock(self):
        transitions.acquire(str(self.memory), Holder("holder"), "a test", "explicit")

    def spell(self, line):
        paths = {"M": str(self.memory), "OUT": str(self.outside)}
        return re.sub(r"(?<![\w%])(M|OUT)\b", lambda name: paths[name[0]], line).replace("⏎", "\n")

    def event(self, name, line, tool="Bash", session="other"):
        call = {"tool_name": tool, "tool_input": {"command": self.spell(line)}, "tool_use_id": line}
        fields = {"hook_event_name": name, "session_id": session, "cwd": str(self.project), **call}
        return Event(json.dumps(fields).encode())

    def denies(self, line, tool="Bash"):
        return is_denial(before_call(self.event("PreToolUse", line, tool)))

    def run(self, line):
        """Run it for real between the hooks, unless it is refused, and say what came of it."""
        if self.denies(line):
            return "refused"
        before = contents(self.memory, times=True)
        texts = self._texts()
        environment = {"PATH": os.environ["PATH"], **self.environment}
        command = ["bash", "-c", self.spell(line)]
        subprocess.run(command, cwd=self.project, env=environment, input=b"", capture_output=True, timeout=30)
        if contents(self.memory, times=True) == before:
            return "harmless"
        after_call(self.event("PostToolUse", line))
        return "restorable" if texts | self._texts() <= self._recorded_texts() else "lost"

    def _texts(self):
        found = contents(self.memory).items()
        return {(name, data) for name, (data, _) in found if isinstance(data, bytes) and not name.startswith(".")}

    def _recorded_texts(self):
        store = Store(str(self.memory))
        manifest = store.manifest()
        versions = list(manifest.files.items()) if manifest else []
        for record in store.newest_first():
            versions += [(file.name, version) for file in record.files for version in file.versions]
        return {(name, store.content(version).data) for name, version in versions}
