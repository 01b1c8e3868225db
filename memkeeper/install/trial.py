"""Run a hook's command for real, on a scratch project where its right answer is known."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from memkeeper.core.config import config_or_defaults
from memkeeper.core.state import folder_state, path_key, state_path
from memkeeper.install.our_hooks import hook_name
from memkeeper.install.wiring import HOOKS, Hook, Json
from memkeeper.project.samples import commit_sample

_SESSION = "memkeeper-trial"
_REMOVED = "src/gone.py"
_FILES = {
    "memory/MEMORY.md": "- [Trial](trial.md) — a dead link\n",
    "memory/stale.md": f"The code is in `{_REMOVED}`.\n",
    "memory/rule.md": "---\ntriggers:\n  - prompt: trial\n---\nA trial rule.\n",
    "HANDOFF.md": "A trial handoff.\n",
    "src/kept.py": "",
    _REMOVED: "",
}


class _Trial(NamedTuple):
    says: str  # a part of the right answer
    tool: str = ""  # whose call the hook is told of
    switch: str = ""  # the key under `hooks` by which the person's config may silence it
    finding: tuple[str, str, str] | None = None  # the rule, file and subject, which that config may dismiss
    needs_git: bool = False


_DEAD_LINK = ("index-broken-link", "MEMORY.md", "trial.md")
_STALE_PATH = ("path-missing", "stale.md", _REMOVED)
_TRIALS = {
    "lint": _Trial("index-broken-link", finding=_DEAD_LINK),
    "handoff": _Trial("A trial handoff"),
    "prompt": _Trial("A trial rule", switch="triggers"),
    "guard": _Trial('"deny"', "Write"),
    "read": _Trial(_REMOVED, "Read", "read", _STALE_PATH, needs_git=True),
    "save": _Trial(_REMOVED, "Write", "save", _STALE_PATH, needs_git=True),
    "outdated": _Trial(_REMOVED, "Bash", "outdated", _STALE_PATH, needs_git=True),
    "checkpoint": _Trial(""),  # it says nothing, and leaves a history
}


def try_hook(handler: Json) -> str:
    """What is wrong with it, or nothing."""
    hook = next(hook for hook in HOOKS if hook.name == hook_name(handler))
    trial = _TRIALS[hook.name]
    if os.name == "nt" and "args" not in handler and not shutil.which("sh"):
        return "it needs Git Bash, and no sh is on PATH"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        project = Path(scratch).resolve()
        try:
            can_see = _build(project, trial)
            done = _run(handler, hook, project)
            worked = _has_worked(trial, done, project, can_see)
        except (OSError, subprocess.SubprocessError) as error:
            return str(error)
        finally:
            _clean_up(project)
    if worked:
        return ""
    said = done.stderr.strip() or done.stdout.strip() or "it gave no answer"
    return said.split("\n")[-1]


def _build(project: Path, trial: _Trial) -> bool:
    """False where the hook needs git to see anything, and there is none."""
    for name, text in _FILES.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text, encoding="utf-8")
    (project / "memory" / ".lock").mkdir()
    can_see = not trial.needs_git or commit_sample(project, "Trial", int(time.time()))
    (project / _REMOVED).unlink()
    return can_see


def _has_worked(trial: _Trial, done: subprocess.CompletedProcess[str], project: Path, can_see: bool) -> bool:
    memory = str(project / "memory")
    if not trial.says:
        return os.path.isdir(folder_state(memory, "history"))
    if trial.says in done.stdout:
        return True
    config = config_or_defaults(memory)
    is_dismissed = trial.finding is not None and config.dismisses(*trial.finding)
    may_be_silent = not can_see or is_dismissed or trial.switch in config.silenced
    return may_be_silent and not done.stderr


def _clean_up(project: Path) -> None:
    states = [folder_state(str(project)), folder_state(str(project / "memory")), state_path("told", path_key(_SESSION))]
    for folder in states:
        shutil.rmtree(folder, ignore_errors=True)


def _run(handler: Json, hook: Hook, project: Path) -> subprocess.CompletedProcess[str]:
    event = {
        "session_id": _SESSION,
        "cwd": str(project),
        "hook_event_name": hook.event,
        "source": "startup",
        "prompt": "A trial.",
        "tool_name": _TRIALS[hook.name].tool,
        "tool_input": {"file_path": str(project / "memory" / "stale.md"), "command": f"rm {_REMOVED}"},
    }
    environment = {
        **{key: value for key, value in os.environ.items() if key != "CLAUDE_ENV_FILE"},
        "CLAUDE_PROJECT_DIR": str(project),
        "CLAUDE_COWORK_MEMORY_PATH_OVERRIDE": str(project / "memory"),
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0",
    }
    return subprocess.run(
        _command_line(handler),
        input=json.dumps(event),
        cwd=project,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=60,
    )


def _command_line(handler: Json) -> list[str]:
    if "args" in handler:
        return [handler["command"], *handler["args"]]
    # The installed command hides its errors from the client. Here they are what we want.
    return [shutil.which("sh") or "/bin/sh", "-c", handler["command"].replace(" 2>/dev/null", "")]
