"""Run the maintenance skill through `claude -p`."""

import json
import os
import subprocess

from memkeeper.state import UNATTENDED, state_path

_TIMEOUT_SECONDS = 30 * 60
# The skill approves its own commands. In the default mode anything else needs a person, and so is refused.
_ARGUMENTS = ["-p", "/memory-maintain", "--output-format", "json", "--permission-mode", "default"]
_TOOLS = ["--strict-mcp-config", "--tools", "Bash,Read,Edit,Grep,Glob"]


def run_skill(claude: str, project: str) -> tuple[bool, str]:
    """Whether it worked, and Claude's last words or the error."""
    path = os.pathsep.join([*os.get_exec_path(), state_path("bin")])
    try:
        done = subprocess.run(
            [claude, *_ARGUMENTS, *_TOOLS],
            cwd=project,
            env={**os.environ, "PATH": path, UNATTENDED: "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return False, str(error)
    try:
        result = json.loads(done.stdout)
        # With no such skill the client ends at once, and reports success.
        return not (done.returncode or result["is_error"] or not result["num_turns"]), str(result.get("result", ""))
    except (ValueError, KeyError, TypeError):
        return False, done.stderr or done.stdout or f"claude ended with status {done.returncode}"
