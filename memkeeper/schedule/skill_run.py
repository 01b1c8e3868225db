"""Run the maintenance skill through `claude -p`, and tell whether it really ran."""

import json
import os
import subprocess
from collections.abc import Iterator
from typing import Any, NamedTuple

from memkeeper.core.state import UNATTENDED, state_path

_TIMEOUT_SECONDS = 30 * 60
_ARGUMENTS = [
    *("-p", "/memory-maintain"),
    # With --verbose the output is a list of every message, whatever the person's settings say.
    *("--output-format", "json", "--verbose"),
    # The skill approves its own commands. In the default mode anything else needs a person, and so is refused.
    *("--permission-mode", "default"),
    "--strict-mcp-config",
    # Windows without Git Bash has only PowerShell. The client passes over a tool that it does not have.
    *("--tools", "Bash,PowerShell,Read,Edit,Grep,Glob"),
]
_FIRST_STEP = "lock acquire"

Message = dict[str, Any]


class SkillRun(NamedTuple):
    worked: bool
    said: str  # Claude's last words, or what went wrong


def run_skill(claude: str, project: str) -> SkillRun:
    path = os.pathsep.join([*os.get_exec_path(), state_path("bin")])
    try:
        done = subprocess.run(
            [claude, *_ARGUMENTS],
            cwd=project,
            env={**os.environ, "PATH": path, UNATTENDED: "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        return SkillRun(False, str(error))
    try:
        return _judge(json.loads(done.stdout), done.returncode)
    except (ValueError, LookupError, TypeError):
        return SkillRun(False, done.stderr or done.stdout or f"claude ended with status {done.returncode}")


def _judge(messages: list[Message], status: int) -> SkillRun:
    """The client reports success whenever the model stops, even if no command could run or there is no such skill."""
    result = [message for message in messages if message["type"] == "result"][-1]
    last_words = str(result.get("result", ""))
    if status or result["is_error"]:
        return SkillRun(False, last_words or f"claude ended with {result['subtype']}")
    attempts = _answers_to_first_step(messages)
    if not attempts:
        return SkillRun(False, f"It never took the skill's first step. {last_words}")
    if all(attempt.get("is_error") for attempt in attempts):
        return SkillRun(False, f"The skill's first step failed: {attempts[-1]['content']}")
    return SkillRun(True, last_words)


def _answers_to_first_step(messages: list[Message]) -> list[Message]:
    call_ids = set()
    for call in _blocks(messages, "tool_use"):
        if _FIRST_STEP in str(call["input"].get("command")):
            call_ids.add(call["id"])
    return [answer for answer in _blocks(messages, "tool_result") if answer["tool_use_id"] in call_ids]


def _blocks(messages: list[Message], kind: str) -> Iterator[Message]:
    for message in messages:
        if message["type"] not in ("assistant", "user"):
            continue
        for block in message["message"]["content"]:
            if isinstance(block, dict) and block["type"] == kind:
                yield block
