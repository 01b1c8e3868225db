"""The small scripts through which settings, skills and the person reach this Python."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Iterator

from memkeeper import state
from memkeeper.state.launcher import python_command

_GONE = "memkeeper: its Python is gone. To repair it, run python3 install.py in a memkeeper checkout."
_NAME = "memkeeper.cmd" if os.name == "nt" else "memkeeper"


def write_launchers() -> None:
    *python, _, _ = (part.replace(os.sep, "/") for part in python_command("memkeeper"))
    check = f"[ -x {shlex.quote(python[0])} ] || {{ echo {shlex.quote(_GONE)} >&2; exit 2; }}"
    scripts = {
        "memkeeper": f'#!/bin/sh\n{check}\nexec {shlex.join(python)} -m memkeeper "$@"\n',
        # -c starts sooner than -m, which counts before every tool call.
        "memkeeper-hook": f'#!/bin/sh\nexec {shlex.join(python)} -c "from memkeeper.hooks.$1 import main; main()"\n',
    }
    if os.name == "nt":
        scripts[_NAME] = f"@{batch_line(python_command('memkeeper'))} %*\r\n"
    for name, text in scripts.items():
        state.write_atomically(state.state_path("bin", name), os.fsencode(text), 0o755)


def batch_line(arguments: list[str]) -> str:
    return subprocess.list2cmdline(arguments).replace("%", "%%")


def _shortcut() -> str:
    return os.path.join(os.path.expanduser("~"), ".local", "bin", _NAME)


def _is_ours(shortcut: str) -> bool:
    if os.name == "nt":
        return os.path.isfile(shortcut)
    return os.path.islink(shortcut) and os.readlink(shortcut) == state.state_path("bin", _NAME)


def put_within_reach() -> Iterator[str]:
    shortcut, launcher = _shortcut(), state.state_path("bin", _NAME)
    if not os.path.lexists(shortcut):  # pipx and uv put their own there
        os.makedirs(os.path.dirname(shortcut), exist_ok=True)
        (shutil.copy if os.name == "nt" else os.symlink)(launcher, shortcut)
        yield f"Added the memkeeper command: {shortcut}"
    if not shutil.which("memkeeper"):
        yield f"To type `memkeeper` in a terminal, add {os.path.dirname(shortcut)} to your PATH."


def remove_runtime() -> None:
    if _is_ours(_shortcut()):
        os.unlink(_shortcut())
    for name in ("bin", "venv"):
        shutil.rmtree(state.state_path(name), ignore_errors=True)
