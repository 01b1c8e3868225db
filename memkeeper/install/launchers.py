"""The small scripts through which settings, skills and the person reach this Python."""

import os
import shlex
import shutil
from collections.abc import Iterator

from memkeeper.core import cmd_script, state
from memkeeper.core.command_line import PROGRAM, python_command

_GONE = "memkeeper: its Python is gone. To repair it, run python3 install.py in a memkeeper checkout."
_BATCH_ENDING = b"-m memkeeper %*\r\n"


def write_launchers() -> None:
    scripts = _shell_scripts()
    if os.name == "nt":
        scripts[PROGRAM] = _batch_script()
    for name, text in scripts.items():
        state.write_atomically(state.state_path("bin", name), os.fsencode(text), 0o755)


def _shell_scripts() -> dict[str, str]:
    """Windows gets these too, for Git Bash."""
    program, *options, _dash_m, _module = python_command("memkeeper")
    program = program.replace(os.sep, "/")
    python = shlex.join([program, *options])
    check = f"[ -x {shlex.quote(program)} ] || {{ echo {shlex.quote(_GONE)} >&2; exit 2; }}"
    return {
        "memkeeper": f'#!/bin/sh\n{check}\nexec {python} -m memkeeper "$@"\n',
        # -c starts sooner than -m, which counts before every tool call.
        "memkeeper-hook": f'#!/bin/sh\nexec {python} -c "from memkeeper.hooks.$1 import main; main()"\n',
    }


def _batch_script() -> str:
    program, *arguments = python_command("memkeeper")
    naming_python = cmd_script.read_as_utf8(cmd_script.assignment("MEMKEEPER_PYTHON", program))
    return cmd_script.script([*naming_python, f'"%MEMKEEPER_PYTHON%" {cmd_script.command_line(arguments)} %*'])


def _shortcut() -> str:
    return os.path.join(os.path.expanduser("~"), ".local", "bin", PROGRAM)


def _is_ours(shortcut: str) -> bool:
    if os.name != "nt":
        return os.path.islink(shortcut) and os.readlink(shortcut) == state.state_path("bin", PROGRAM)
    if not os.path.isfile(shortcut):
        return False
    with open(shortcut, "rb") as file:
        return file.read().endswith(_BATCH_ENDING)


def add_shortcut() -> Iterator[str]:
    """Put the command in ~/.local/bin, so that the person can type it."""
    shortcut = _shortcut()
    if not os.path.lexists(shortcut):  # pipx and uv put their own there
        _make_shortcut(shortcut)
        yield f"Added the memkeeper command: {shortcut}"
    elif os.name == "nt" and _is_ours(shortcut):  # a copy does not follow its original
        _make_shortcut(shortcut)
    if not shutil.which("memkeeper"):
        yield f"To type `memkeeper` in a terminal, add {os.path.dirname(shortcut)} to your PATH."


def _make_shortcut(shortcut: str) -> None:
    launcher = state.state_path("bin", PROGRAM)
    os.makedirs(os.path.dirname(shortcut), exist_ok=True)
    if os.name == "nt":  # a symlink needs a privilege there
        shutil.copy(launcher, shortcut)
    else:
        os.symlink(launcher, shortcut)


def remove_runtime() -> None:
    if _is_ours(_shortcut()):
        os.unlink(_shortcut())
    for name in ("bin", "venv"):
        shutil.rmtree(state.state_path(name), ignore_errors=True)
