"""A git process that stays open and answers many small questions, since starting one costs more than most answers."""

import contextlib
import subprocess
import threading
import weakref

from memkeeper.project.git import Git, stop


class HungUp(Exception):
    """Git ended before it had answered."""


class Dialogue:
    def __init__(self, git: Git, *arguments: str) -> None:
        self._git = git
        seconds = git.seconds_left()
        process = git.start(*arguments, errors=subprocess.DEVNULL)
        assert process.stdin and process.stdout
        self._questions = process.stdin
        self._answers = process.stdout
        watchdog = threading.Timer(seconds, stop, [process])
        watchdog.daemon = True
        watchdog.start()
        weakref.finalize(self, _close, process, watchdog)

    def ask(self, question: bytes) -> None:
        try:
            self._questions.write(question)
            self._questions.flush()
        except OSError:
            raise self._hung_up() from None

    def read_line(self) -> bytes:
        line = self._answers.readline()
        if not line.endswith(b"\n"):
            raise self._hung_up()
        return line[:-1]

    def read(self, size: int) -> bytes:
        data = self._answers.read(size)
        if len(data) < size:
            raise self._hung_up()
        return data

    def read_field(self) -> bytes:
        """Up to the next NUL."""
        return b"".join(iter(lambda: self.read(1), b"\0"))

    def _hung_up(self) -> HungUp:
        self._git.seconds_left()  # raises, if it was the watchdog that ended it
        return HungUp()


def _close(process: subprocess.Popen[bytes], watchdog: threading.Timer) -> None:
    watchdog.cancel()
    with contextlib.suppress(OSError), process:
        stop(process)
