"""A scratch home with one project and its memory folder, and the ways to run memkeeper on it."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

from click.testing import CliRunner

from memkeeper.claude.folders import slug
from memkeeper.cli import cli

from support.warm import run_cold, run_warm

CHECKOUT = Path(__file__).resolve().parents[2]
DAY = 86400
GIT_OPTIONS = ["-c", "user.name=Dev", "-c", "user.email=dev@example.invalid", "-c", "maintenance.auto=false"]
# Each of memkeeper's time budgets is multiplied by this, so that none runs out because the machine is busy.
AMPLE_TIME = {f"MEMKEEPER_TEST_{kind}_TIME": "30" for kind in ("HOOK", "GIT", "MUTEX")}


def short_of_time(kind):
    """The environment in which the budgets of a "hook", of "git" or of a "mutex" run out at once."""
    return {f"MEMKEEPER_TEST_{kind.upper()}_TIME": "0.03"}


def clean_environment(home):
    """Nothing that could lead to the real ~/.claude, the real session or the real scheduler."""
    unsafe = ("CLAUDE", "ANTHROPIC", "MEMKEEPER", "GIT_", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR", "DBUS", "NO_COLOR")
    inherited = {key: value for key, value in os.environ.items() if not key.startswith(unsafe)}
    scratch = {"HOME": str(home), "USERPROFILE": str(home), "CLAUDE_CONFIG_DIR": str(home / ".claude")}
    return {**inherited, **scratch, **AMPLE_TIME, "GIT_CONFIG_NOSYSTEM": "1", "MEMKEEPER_WIKIDATA_URL": "offline:"}


def write(path, content, age_days=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    if age_days:
        os.utime(path, (time.time() - age_days * DAY,) * 2)
    return path


def git(folder, *arguments, age_days=0):
    date = f"{int(time.time() - age_days * DAY)} +0000"
    done = subprocess.run(
        ["git", *GIT_OPTIONS, *map(str, arguments)],
        cwd=folder,
        env={**os.environ, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def memory_text(name, body, kind="project", description=None):
    description = description or f"Always follow the {name} rule"
    return f"---\nname: {name}\ndescription: {description}\nmetadata:\n  type: {kind}\n---\n\n{body}\n"


def code(name):
    """Thirty lines that git can follow through a rename."""
    return "".join(f"export const {name}{number} = {number};\n" for number in range(30))


def contents(folder, times=False):
    """Every entry's bytes, or link target, and mode: what "byte for byte" compares."""
    found = {}
    for path in sorted(folder.rglob("*")):
        data = os.readlink(path) if path.is_symlink() else None if path.is_dir() else path.read_bytes()
        stamp = [path.lstat().st_mtime_ns] if times and isinstance(data, bytes) else []
        found[path.relative_to(folder).as_posix()] = (data, path.lstat().st_mode, *stamp)
    return found


class World:
    starts_hooks_cold = False  # true starts the real command, where a fork of a warm process would hide something

    def __init__(self, root):
        self.root = root.resolve()
        self.home = self.root / "Jo Doe"
        self.config = self.home / ".claude"
        self.project = self.home / "My Projects" / "shop"
        self.memory = self.config / "projects" / slug(str(self.project)) / "memory"
        self.index = self.memory / "MEMORY.md"
        self.settings = self.config / "settings.json"
        for folder in (self.project, self.memory):
            folder.mkdir(parents=True)
        self.environment = clean_environment(self.home)

    def remember(self, name, body="Nothing more to it.", listed=True, age_days=0, **header):
        if listed:
            with open(self.index, "a", encoding="utf-8", newline="") as index:
                index.write(f"- [{name}]({name}.md) — always follow the {name} rule\n")
        return write(self.memory / f"{name}.md", memory_text(name.rpartition("/")[2], body, **header), age_days)

    def git(self, *arguments, **options):
        return git(self.project, *arguments, **options)

    def commit(self, files=(), age_days=0, subject="Work"):
        """Write the files, remove those given as None, and commit everything."""
        if not (self.project / ".git").exists():
            self.git("init", "-b", "main")
        self.change(files)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", subject, age_days=age_days)

    def change(self, files):
        for name, text in dict(files).items():
            path = self.project / name
            if text is not None:
                write(path, text)
                continue
            path.unlink()
            with contextlib.suppress(OSError):
                for folder in path.relative_to(self.project).parents[:-1]:
                    (self.project / folder).rmdir()

    def story(self, before, text, after=None, name="m"):
        """A commit, a month later a memory, and a month after that another commit."""
        self.commit({"README.md": "# Shop\n", **before}, age_days=70)
        path = self.remember(name, text, age_days=40)
        if after:
            self.commit(after, age_days=10, subject="Move on")
        return path

    def review(self, name="m"):
        return json.loads(self.run("review", name, "--json", status=None))["memories"][0]

    def after_tool(self, name, tool, event="PostToolUse", response=None, **fields):
        """What a hook tells the model after a tool call. `command` or `file_path` go into the call's input."""
        tool_input = {key: str(fields.pop(key)) for key in ("command", "file_path") if key in fields}
        told = self.told(name, event, tool_name=tool, tool_input=tool_input, tool_response=response or {}, **fields)
        log = self.config / "memkeeper" / "last-hook-error.log"
        assert not log.exists(), log.read_text()
        return told

    def move(self, old, new, commit=True):
        (self.project / new).parent.mkdir(parents=True, exist_ok=True)
        self.git("mv", old, new)
        if commit:
            self.commit()

    def run(self, *arguments, status=0, session=None, cwd=None, env=None, input=None):
        """Run a command in this process, and return all that it printed."""
        variables = {**self.environment, "CLAUDE_CODE_SESSION_ID": session, **(env or {})}
        with contextlib.chdir(cwd or self.project):
            result = CliRunner().invoke(cli, list(map(str, arguments)), input, variables, catch_exceptions=False)
        assert status is None or result.exit_code == status, result.output
        return result.output

    def spawn(self, *arguments, env=None, **options):
        command = [sys.executable, "-m", "memkeeper", *map(str, arguments)]
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", **options}
        return subprocess.Popen(command, cwd=self.project, env={**self.environment, **(env or {})}, **options)

    def findings(self, *arguments, rule=None, **options):
        """Of every rule, unless some are selected: also of those that `lint` runs only on request."""
        selection = [] if "--select" in arguments else ["--select", "*"]
        found = json.loads(self.run("lint", "--json", *arguments, *selection, status=None, **options))["findings"]
        return [finding for finding in found if rule in (None, finding["rule"])]

    def rules(self, *arguments, **options):
        return [finding["rule"] for finding in self.findings(*arguments, **options)]

    def problems(self, *arguments, **options):
        found = self.findings(*arguments, **options)
        return [(f["rule"], f["subject"]) for f in found if f["severity"] == "problem"]

    def hook(self, name, event="SessionStart", session="one", env=None, **fields):
        """Run a hook as the client would, and return its reply, or None when it is silent."""
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.project), "source": "startup"}
        sent = json.dumps({**payload, **fields}, ensure_ascii=False).encode()
        run = run_cold if self.starts_hooks_cold else run_warm
        status, reply, errors = run(f"memkeeper.hooks.{name}", sent, self.project, {**self.environment, **(env or {})})
        assert (status, errors) == (0, b""), errors.decode(errors="replace")
        return json.loads(reply.decode()) if reply else None

    def told(self, name, *arguments, **options):
        """What a SessionStart hook gives the model."""
        reply = self.hook(name, *arguments, **options) or {}
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def guard(self, tool, session="other", env=None, prompt_id="turn", **tool_input):
        fields = {"tool_name": tool, "tool_input": {k: str(v) for k, v in tool_input.items()}, "prompt_id": prompt_id}
        reply = self.hook("guard", "PreToolUse", session, env, **fields)
        assert not (self.config / "memkeeper" / "last-hook-error.log").exists()
        return reply
