"""Have a release write every format that it stores, and lay the result out again in another home.

To add a release, install it in a virtual environment of its own, and run this from `tests/`:

    python -m support.released_state PYTHON_OF_THAT_RELEASE data/released-state/COMMIT.json
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from memkeeper.claude.folders import slug

from support.world import World, memory_text, write

SESSION = "5f0c1a2b-session"
CRONTAB = '#!/bin/sh\n[ "$1" = -l ] && exec /bin/cat "$HOME/crontab"\nexec /bin/cat >"$HOME/crontab"\n'
# Each is committed at a fixed time, so that the commits have the same ids in every copy of the project.
COMMITS = [
    {"src/net.py": "MAX_RETRIES = 3\n", "src/old.py": "old = 1\n", "src/cart.py": "cart = 1\n"},
    {"src/old.py": None},
]
_TRIAL_SESSION = "48cfbbba53f73c963753.json"  # it names a temporary folder
_LEFT_OUT = {"cache", "skills", ".git", "src", _TRIAL_SESSION}
_ANSWERS = {"log": ["log"], "lock": ["lock", "status"], "schedule": ["schedule", "status"], "lint": ["lint"]}


def released_key(path):
    """The name of a folder's state in every release so far."""
    return f"{int.from_bytes(os.fsencode(path)) % 0x9E3779B97F4A7C15F3A5:020x}"


def laptop(world):
    return world.home / "laptop" / "memory"


def commit(world, number):
    world.change(COMMITS[number])
    date = f"2026-0{3 * number + 1}-01T12:00:00Z"
    dates = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date}
    for arguments in (["init", "-b", "main"], ["add", "src"], ["commit", "-m", "Work"]):
        command = ["git", "-c", "user.name=Dev", "-c", "user.email=dev@example.invalid", *arguments]
        subprocess.run(command, cwd=world.project, env=world.environment | dates, check=True, capture_output=True)


def use_a_scratch_crontab(world):
    programs = world.root / "bin"
    write(programs / "crontab", CRONTAB).chmod(0o755)
    write(world.home / "crontab", "")
    for name in ("git", "sh"):
        (programs / name).symlink_to(shutil.which(name))
    world.environment["PATH"] = str(programs)


def _placeholders(world):
    """What differs from one home to another."""
    folders = {"MEMORY": world.memory, "PROJECT": world.project, "LAPTOP": laptop(world)}
    keys = {f"@{name}_KEY@": released_key(path) for name, path in folders.items()}
    return {**keys, "@SLUG@": slug(str(world.project)), "@ROOT@": str(world.root)}


def lay_out(world, path):
    """Put a sample in the world's home, and return it with that home's paths."""
    text = path.read_text(encoding="utf-8").replace("@PYTHON@", sys.executable)
    for placeholder, value in _placeholders(world).items():
        text = text.replace(placeholder, value)
    sample = json.loads(text)
    for number in range(len(COMMITS)):
        commit(world, number)
    for name, (mode, mtime_ns, content) in sample["files"].items():
        file = write(world.home / name, content)
        file.chmod(mode)
        os.utime(file, ns=(mtime_ns, mtime_ns))
    return sample


class _Release:
    def __init__(self, world, python):
        self.world = world
        self.python = python

    def _start(self, module, *arguments, **options):
        environment = {**self.world.environment, "CLAUDE_CODE_SESSION_ID": SESSION}
        command = [self.python, "-I", "-m", module, *map(str, arguments)]
        done = subprocess.run(command, cwd=self.world.project, env=environment, capture_output=True, **options)
        assert done.returncode == 0 or arguments[0] == "lint", done
        return done.stdout

    def run(self, *arguments):
        return self._start("memkeeper", *arguments)

    def hooks(self, event):
        payload = {"hook_event_name": event, "session_id": SESSION, "cwd": str(self.world.project), "source": "startup"}
        for name in ("checkpoint", "lint", "handoff") if event == "SessionStart" else ("checkpoint",):
            self._start(f"memkeeper.hooks.{name}", input=json.dumps(payload).encode())


def _use(release, world):
    write(world.settings, '{"model": "opus"}\n')
    commit(world, 0)
    world.remember("cart", "Carts expire after a day. See [[tax]].")
    world.remember("tax", "Round half up.")
    world.remember("tabs", "Use tabs.")
    world.remember("legacy", "The importer is in `src/old.py`.")
    world.remember("checked", "The exporter is in `src/old.py`.")
    world.remember("prices", "Prices are in `src/nowhere.py`.")
    for arguments in (["install"], ["schedule", "add", "--every", "month"], ["schedule", "run"]):
        release.run(*arguments)
    release.hooks("SessionStart")
    commit(world, 1)
    write(world.memory / "cart.md", memory_text("cart", "Carts expire after a week. See [[tax]]."))
    release.hooks("Stop")
    release.run("keep", "checked", "prices")
    release.run("retire", "tax", "--reason", "The ledger rounds now")
    write(laptop(world) / "fonts.md", memory_text("fonts", "Headings use a serif."))
    write(laptop(world) / "MEMORY.md", "- [fonts](fonts.md) — headings use a serif\n")
    release.run("adopt", laptop(world))
    write(world.project / "HANDOFF.md", "# Release\n\n## Next\n\nPublish the tag.\n")
    release.hooks("Stop")
    release.run("handoff", "done")
    write(world.project / "HANDOFF.md", "# Refunds\n\n## Next\n\nRetry the webhook.\n")
    release.hooks("SessionStart")
    (world.memory / "tabs.md").unlink()
    release.hooks("Stop")
    release.run("lock", "acquire", "--reason", "monthly clean-up")


def _files(world):
    files = {}
    for path in sorted(world.home.rglob("*")):
        name = path.relative_to(world.home)
        if path.is_file() and path.suffix != ".mutex" and _LEFT_OUT.isdisjoint(name.parts):
            files[name.as_posix()] = [path.stat().st_mode & 0o777, path.stat().st_mtime_ns, path.read_text()]
    return files


def _write_sample(python, target):
    with tempfile.TemporaryDirectory() as root:
        world = World(Path(root))
        use_a_scratch_crontab(world)
        release = _Release(world, python)
        _use(release, world)
        answers = {name: json.loads(release.run(*command, "--json")) for name, command in _ANSWERS.items()}
        text = json.dumps({"time": time.time(), "answers": answers, "files": _files(world)}, indent=1)
        for placeholder, value in {**_placeholders(world), "@PYTHON@": python}.items():
            text = text.replace(value, placeholder)
        Path(target).write_text(text.replace(os.uname().nodename, "laptop") + "\n")


if __name__ == "__main__":
    _write_sample(*sys.argv[1:])
