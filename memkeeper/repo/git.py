"""Run git read-only, offline and within a time budget. A failure is less evidence, never an error."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from functools import cached_property

_OPTIONS = ["-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "color.ui=never"]
_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "",  # stops a partial clone's fetches where git is too old for the line above
    "GIT_TERMINAL_PROMPT": "0",
    "LC_ALL": "C",
}


class NoAnswer(Exception):
    """Git is absent, failed or ran out of time."""


class Git:
    def __init__(self, root: str, budget: float = 10) -> None:
        self.root = root
        self.budget = budget  # seconds left, for all calls together
        self.is_repo = os.path.exists(os.path.join(root, ".git"))
        self.timed_out = False

    @cached_property
    def _position(self) -> list[str]:
        """The shared git folder, HEAD's commit, its branch, and every local branch. One call, as each costs."""
        lines = self.text("rev-parse", "--git-common-dir", "HEAD", "--symbolic-full-name", "HEAD", "--branches", "--")
        return lines.split("\n")[:-2] or [".git", "", ""]

    @property
    def head(self) -> str:
        """Empty when there is no commit."""
        return self._position[1]

    @property
    def other_branches(self) -> list[str]:
        return [branch for branch in self._position[3:] if branch != self._position[2]]

    def common_path(self, name: str) -> str:
        return os.path.join(self.root, self._position[0], name)

    @property
    def depth(self) -> int:
        """Marks how far a shallow clone reaches, which can change while HEAD stays put."""
        path = self.common_path("shallow")
        return os.stat(path).st_mtime_ns if os.path.isfile(path) else 0

    def run(self, *arguments: str, stdin: bytes = b"", success: tuple[int, ...] = (0,)) -> bytes:
        with self._process(arguments, success) as process:
            return process.communicate(stdin)[0]

    def text(self, *arguments: str, stdin: bytes = b"") -> str:
        """The output, for callers to whom no answer and an empty one are the same."""
        try:
            return os.fsdecode(self.run(*arguments, stdin=stdin))
        except NoAnswer:
            return ""

    def stream(self, *arguments: str) -> Iterator[bytes]:
        """The output in runs of whole lines, for output too large to hold."""
        with self._process(arguments, (0, 1)) as process:
            assert process.stdout
            while chunk := process.stdout.read(1 << 20):
                yield chunk + process.stdout.readline(1 << 20)

    @contextlib.contextmanager
    def _process(self, arguments: tuple[str, ...], success: tuple[int, ...]) -> Iterator[subprocess.Popen[bytes]]:
        started = time.monotonic()
        process = self._start(arguments)
        timer = threading.Timer(self.budget, self._stop, [process])
        timer.daemon = True
        timer.start()
        try:
            with process:
                yield process
        finally:
            timer.cancel()
            self.budget -= time.monotonic() - started
        if process.returncode not in success or self.timed_out:
            raise NoAnswer

    def _start(self, arguments: tuple[str, ...]) -> subprocess.Popen[bytes]:
        self.timed_out = self.timed_out or self.budget <= 0
        if not self.is_repo or self.timed_out:
            raise NoAnswer
        # Inside a git hook, GIT_DIR and its like would point at another repository.
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k.startswith("GIT_CONFIG")}
        environment = {**inherited, **_ENVIRONMENT, "GIT_CEILING_DIRECTORIES": os.path.dirname(self.root)}
        try:
            return subprocess.Popen(
                ["git", "-C", self.root, *_OPTIONS, *arguments],
                env=environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
        except OSError:
            raise NoAnswer from None

    def _stop(self, process: subprocess.Popen[bytes]) -> None:
        self.timed_out = True
        with contextlib.suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)  # its children hold the pipe open too


def names(output: str) -> list[str]:
    """Split the output of a command run with -z."""
    return [name for name in output.split("\0") if name]


def commits_with_files(output: str) -> Iterator[tuple[str, int, list[str]]]:
    """Parse a log run with LOG_WITH_FILES."""
    for entry in output.split("\1")[1:]:
        header, _, files = entry.partition("\0")
        commit, _, when = header.partition(" ")
        yield commit, int(when), names(files.removeprefix("\n"))


LOG_WITH_FILES = ("log", "-z", "--format=%x01%H %ct", "--name-only", "--no-renames")
