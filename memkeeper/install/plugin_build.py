"""Build the plugin's environment in the background.

.claude-plugin/prepare.sh runs this from the plugin's own folder, when the environment is missing, broken or outdated.
"""

import contextlib
import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import BinaryIO

from memkeeper.claude.events import Event, Note, Reply, reply_with
from memkeeper.core import state
from memkeeper.core.command_line import share_with_session
from memkeeper.core.errors import MemkeeperError
from memkeeper.install import environment, plugin
from memkeeper.moments import running

_CHECKOUT = Path(__file__).resolve().parents[2]
_LOCK = "build.lock"
_FAILED = "failed"  # the checksum of the source whose build failed
_NOTICE = "build-notice.txt"  # there until a session has shown it


def prepare(event: Event, data: Path, checksum: str) -> Reply | None:
    """The SessionStart hook: start a build, and tell of one that failed."""
    share_with_session(event.launch)  # so that the command works in this session once it is built
    _write_stand_in(data)
    notice = _take_notice(data)
    _start_detached([sys.executable, "-E", "-s", "-B", "-m", "memkeeper.install.plugin_build", "build", checksum])
    return reply_with(event, [Note(for_person=notice)])


def _write_stand_in(data: Path) -> None:
    """Until the first build is done, the command says why it cannot work."""
    path = state.state_path("bin", "memkeeper")
    if os.path.exists(path):
        return
    message = f"memkeeper: its environment is not built yet. Try again in a minute, or see {data / plugin.FAILURE}"
    script = f"#!/bin/sh\nprintf '%s\\n' {shlex.quote(message)} >&2\nexit 2\n"
    with contextlib.suppress(FileExistsError):  # a build may be writing the real one just now
        state.make_private_dir(os.path.dirname(path))
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o755)) as file:
            file.write(os.fsencode(script))


def _take_notice(data: Path) -> str:
    """Of two sessions that start at once, only one gets it."""
    try:
        notice = (data / _NOTICE).read_text(encoding="utf-8")
        (data / _NOTICE).unlink()
    except FileNotFoundError:
        return ""
    return notice.strip()


def _start_detached(command: list[str]) -> None:
    """The client waits for a hook's pipes to close, and ends its process group."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
    nothing = subprocess.DEVNULL
    subprocess.Popen(
        command,
        cwd=_CHECKOUT,
        stdin=nothing,
        stdout=nothing,
        stderr=nothing,
        start_new_session=True,
        creationflags=flags,
    )


def build(data: Path, checksum: str) -> None:
    with open(data / _LOCK, "ab") as lock:
        if not _try_to_lock(lock):
            return  # another session's build is under way
        try:
            _build(data, checksum)
        except (MemkeeperError, OSError) as error:
            _record_failure(data, checksum, error)
        else:
            for name in (plugin.FAILURE, _FAILED, _NOTICE):
                (data / name).unlink(missing_ok=True)


def _try_to_lock(file: BinaryIO) -> bool:
    """The system frees the lock when its holder dies. filelock is among what is yet to be installed."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def _build(data: Path, checksum: str) -> None:
    venv = str(data / "venv")
    if not _holds(data / plugin.BUILT, checksum) or not environment.works(venv):
        (data / plugin.BUILT).unlink(missing_ok=True)  # a build that is cut short must not count
        environment.build(str(_CHECKOUT), venv)
    code = "import sys; from memkeeper.install.plugin import write_launchers; write_launchers(sys.argv[1])"
    environment.step([environment.python_in(venv), "-I", "-c", code, str(data)], "Could not write the launchers.")
    _write(data / plugin.BUILT, checksum)


def _record_failure(data: Path, checksum: str, error: MemkeeperError | OSError) -> None:
    """Every session tries again, but only a version's first failure is told."""
    hint = getattr(error, "hint", "")
    _write(data / plugin.FAILURE, f"{error}\n{hint}")
    if _holds(data / _FAILED, checksum):
        return
    if (data / plugin.LAUNCHER).exists():
        effect = "could not update its environment"
    else:
        effect = "could not build its environment, so memory is not being checked or guarded"
    cause = str(error).partition("\n")[0]
    ending = f"Each new session tries again. The details are in {data / plugin.FAILURE}"
    _write(data / _NOTICE, f"The memkeeper plugin {effect}. {cause} {hint} {ending}")
    _write(data / _FAILED, checksum)


def _holds(path: Path, checksum: str) -> bool:
    return path.exists() and path.read_text(encoding="utf-8").strip() == checksum


def _write(path: Path, text: str) -> None:
    state.write_atomically(str(path), f"{text}\n".encode(errors="replace"))


def main() -> None:
    job, checksum = sys.argv[1:]
    data = Path(os.environ["CLAUDE_PLUGIN_DATA"])
    if job == "build":
        build(data, checksum)
    else:
        running.run(lambda event: prepare(event, data, checksum))


if __name__ == "__main__":
    main()
