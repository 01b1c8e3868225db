"""How to call this memkeeper from a shell, whether or not it is on PATH."""

import os
import shlex
import site
import sys

from memkeeper.core.paths import is_inside
from memkeeper.core.state import state_path

PROGRAM = "memkeeper.cmd" if os.name == "nt" else "memkeeper"
_LAUNCH_DIR = "MEMKEEPER_LAUNCH_DIR"


def python_command(module: str) -> list[str]:
    """Isolated, or a `json.py` in the project would be imported. -I would also hide a `--user` install."""
    is_user_install = site.ENABLE_USER_SITE and is_inside(__file__, site.getusersitepackages())
    isolation = ["-E", "-P"] if is_user_install else ["-I"]
    return [sys.executable, *isolation, "-Xutf8", "-m", module]


def command(*arguments: str) -> str:
    """A command line to show to a person or to the model."""
    if any(os.path.isfile(os.path.join(folder, PROGRAM)) for folder in os.get_exec_path() if folder):
        program = ["memkeeper"]
    elif os.path.isfile(state_path("bin", PROGRAM)):
        program = [state_path("bin", PROGRAM)]
    else:
        program = python_command("memkeeper")
    words = [*program, *arguments]
    if os.name != "nt":
        return " ".join(map(_quoted, words))
    # Double quotes are the only kind that cmd, PowerShell and Git Bash all know.
    return " ".join(word if shlex.quote(word) == word else f'"{word}"' for word in words)


def _quoted(word: str) -> str:
    """A line break in a file's name would forge a line of the message, so it is written as the shell's escape."""
    if word.isprintable():
        return shlex.quote(word)
    escaped = "".join(map(_escaped, word))
    return f"$'{escaped}'"


def _escaped(letter: str) -> str:
    if letter.isprintable() and letter not in "'\\":
        return letter
    return "".join(f"\\x{byte:02x}" for byte in os.fsencode(letter))


def share_with_session(launch: str) -> None:
    """Let the session's shell commands find `memkeeper`, and find the same folder after a `cd`."""
    env_file = os.environ.get("CLAUDE_ENV_FILE")
    if not env_file:
        return
    folder = state_path("bin")
    if os.name == "nt":  # Git Bash separates PATH with colons
        folder = "/" + folder.replace(":", "").replace("\\", "/")
    exports = f'export PATH="$PATH":{shlex.quote(folder)}\nexport {_LAUNCH_DIR}={shlex.quote(launch)}\n'
    with open(env_file, "ab") as file:
        file.write(os.fsencode(exports))


def launch_dir() -> str:
    """Where the calling session started, while we are inside that folder; otherwise here."""
    here = os.getcwd()
    launch = os.environ.get(_LAUNCH_DIR)
    if launch and is_inside(here, os.path.realpath(launch)):
        return launch
    return here
