"""Run a hook's command for real, on a scratch project where its right answer is known."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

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
# What each hook has to say. The checkpoint says nothing, and leaves a history.
_EXPECTED = {
    "lint": "index-broken-link",
    "handoff": "A trial handoff",
    "prompt": "A trial rule",
    "guard": '"deny"',
    **dict.fromkeys(("read", "save", "outdated"), _REMOVED),
}
_TOOLS = {"guard": "Write", "read": "Read", "save": "Write", "outdated": "Bash"}


def try_hook(handler: Json) -> str:
    """What is wrong with it, or nothing."""
    hook = next(hook for hook in HOOKS if hook.name == hook_name(handler))
    if os.name == "nt" and "args" not in handler and not shutil.which("sh"):
        return "it needs Git Bash, and no sh is on PATH"
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        project = Path(scratch).resolve()
        try:
            must_speak = _build(project, hook)
            done = _run(handler, hook, project)
            worked = _has_worked(hook, done, project, must_speak)
        except (OSError, subprocess.SubprocessError) as error:
            return str(error)
        finally:
            _clean_up(project)
    if worked:
        return ""
    said = done.stderr.strip() or done.stdout.strip() or "it gave no answer"
    return said.split("\n")[-1]


def _build(project: Path, hook: Hook) -> bool:
    """Returns whether the hook has anything to say there. The user's config may silence it, and some need git."""
    for name, text in _FILES.items():
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text, encoding="utf-8")
    (project / "memory" / ".lock").mkdir()
    can_see = _EXPECTED.get(hook.name) != _REMOVED or commit_sample(project, "Trial", int(time.time()))
    (project / _REMOVED).unlink()
    config = config_or_defaults(str(project / "memory"))
    finding = (
        ("index-broken-link", "MEMORY.md", "trial.md")
        if hook.name == "lint"
        else ("path-missing", "stale.md", _REMOVED)
    )
    switch = "triggers" if hook.name == "prompt" else hook.name
    return can_see and switch not in config.silenced and not config.dismisses(*finding)


def _has_worked(hook: Hook, done: subprocess.CompletedProcess[str], project: Path, must_speak: bool) -> bool:
    if hook.name not in _EXPECTED:
        return os.path.isdir(folder_state(str(project / "memory"), "history"))
    if _EXPECTED[hook.name] in done.stdout:
        return True
    return not must_speak and not done.stderr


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
        "tool_name": _TOOLS.get(hook.name, ""),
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
