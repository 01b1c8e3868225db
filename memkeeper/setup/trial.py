"""Run a hook's command for real, on a scratch project where its right answer is known."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from memkeeper.setup.hook_entries import hook_name
from memkeeper.setup.wiring import Json
from memkeeper.state import folder_state

_FILES = {"memory/MEMORY.md": "- [Trial](trial.md) — a dead link\n", "HANDOFF.md": "A trial handoff.\n"}
_EXPECTED = {"lint": "index-broken-link", "handoff": "A trial handoff", "guard": '"deny"'}


def try_hook(handler: Json) -> str:
    """What is wrong with it, or nothing."""
    name = hook_name(handler)
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch).resolve()
        (project / "memory" / ".lock").mkdir(parents=True)
        for file, text in _FILES.items():
            (project / file).write_text(text, encoding="utf-8")
        try:
            done = _run(handler, name, project)
            worked = _EXPECTED[name] in done.stdout if name in _EXPECTED else _left_history(project)
        except (OSError, subprocess.TimeoutExpired) as error:
            return str(error)
        finally:
            for folder in (project, project / "memory"):
                shutil.rmtree(folder_state(str(folder)), ignore_errors=True)
    return "" if worked else (done.stderr.strip() or done.stdout.strip() or "it gave no answer").split("\n")[-1]


def _left_history(project: Path) -> bool:
    return os.path.isdir(folder_state(str(project / "memory"), "history"))


def _run(handler: Json, name: str, project: Path) -> subprocess.CompletedProcess[str]:
    event = {
        "session_id": "memkeeper-trial",
        "cwd": str(project),
        "hook_event_name": "PreToolUse" if name == "guard" else "SessionStart",
        "source": "startup",
        "tool_name": "Write",
        "tool_input": {"file_path": str(project / "memory" / "new.md")},
    }
    environment = {
        **{key: value for key, value in os.environ.items() if key != "CLAUDE_ENV_FILE"},
        "CLAUDE_PROJECT_DIR": str(project),
        "CLAUDE_COWORK_MEMORY_PATH_OVERRIDE": str(project / "memory"),
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0",
    }
    # The installed command hides its errors from the client. Here they are what we want.
    line = handler["command"].replace(" 2>/dev/null", "")
    return subprocess.run(
        [handler["command"], *handler["args"]] if "args" in handler else [shutil.which("sh") or "/bin/sh", "-c", line],
        input=json.dumps(event),
        cwd=project,
        env=environment,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=60,
    )
