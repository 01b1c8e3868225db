"""End a hook's work in time. The client drops the reply of a hook that times out, and tells nobody."""

import _thread  # threading takes too long to import for the guard
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")


class OutOfTime(Exception):
    """The work goes on in the background until the process ends, so it has to be safe to kill."""


def allowed(seconds: float, kind: str) -> float:
    """The time that a "hook", "git" or a "mutex" really gets.

    Tests stretch it, so that a busy machine fails none of them, and shrink it, so that none waits for it to run out.
    """
    return seconds * float(os.environ.get(f"MEMKEEPER_TEST_{kind.upper()}_TIME", 1))


def within(seconds: float, work: "Callable[[], Result]") -> "Result":
    results: list[Result] = []
    faults: list[Exception] = []
    running = _thread.allocate_lock()

    def attempt() -> None:
        try:
            results.append(work())
        except Exception as error:
            faults.append(error)
        finally:
            running.release()

    running.acquire()
    _thread.start_new_thread(attempt, ())
    if not running.acquire(timeout=allowed(seconds, "hook")):
        raise OutOfTime
    if faults:
        raise faults[0]
    return results[0]
