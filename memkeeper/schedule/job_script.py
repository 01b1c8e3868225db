"""The script that the scheduler starts. A scheduler's environment is nearly empty, so the script brings its own."""

import os
import shlex

from memkeeper.core import cmd_script, state
from memkeeper.core.command_line import python_command
from memkeeper.schedule.jobs import File

_LOG = "scheduled-run.log"
_KEPT_AS_THEY_ARE = (
    "PATH",
    "MEMKEEPER_WIKIDATA_URL",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "SSL_CERT_DIR",
    "CLAUDE_CODE_CERT_STORE",
    "CLAUDE_CODE_GIT_BASH_PATH",
    "CLAUDE_CODE_USE_POWERSHELL_TOOL",
)
# The job starts in another folder, so these are made absolute.
_KEPT_AS_PATHS = ("CLAUDE_CONFIG_DIR", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_EXTRA_CA_CERTS")
_PRIVATE = 0o600  # a proxy's address may hold a password


def log_path() -> str:
    return state.state_path(_LOG)


def job_script() -> File:
    command = [*python_command("memkeeper"), "schedule", "run"]
    if os.name == "nt":
        return File(state.state_path("bin", "memkeeper-scheduled.cmd"), _for_cmd(command), mode=_PRIVATE)
    return File(state.state_path("bin", "memkeeper-scheduled"), _for_sh(command), mode=_PRIVATE)


def _for_sh(command: list[str]) -> str:
    lines = ["#!/bin/sh"]
    for name, value in _kept_variables().items():
        lines.append(f"export {name}={shlex.quote(value)}")
    lines.append(f"exec {shlex.join(command)} >{shlex.quote(log_path())} 2>&1")
    return "\n".join(lines) + "\n"


def _for_cmd(command: list[str]) -> str:
    lines = [cmd_script.READ_AS_UTF8]  # the task has a console of its own
    for name, value in _kept_variables().items():
        lines.append(cmd_script.assignment(name, value))
    lines.append(f"{cmd_script.command_line(command)} >{cmd_script.quoted(log_path())} 2>&1")
    return cmd_script.script(lines)


def _kept_variables() -> dict[str, str]:
    kept = {}
    for name, value in sorted(os.environ.items()):
        if not value:
            continue
        if name.upper() in _KEPT_AS_THEY_ARE:  # the proxy variables are often in lower case
            kept[name] = value
        elif name in _KEPT_AS_PATHS:
            kept[name] = os.path.abspath(value)
    return kept
