"""End a hook's work in time. The client drops the reply of a hook that times out, and tells nobody."""

import _thread  # threading takes too long to import for the guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    Result = TypeVar("Result")


class OutOfTime(Exception):
    """The work goes on in the background until the process ends, so it has to be safe to kill."""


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
    if not running.acquire(timeout=seconds):
        raise OutOfTime
    if faults:
        raise faults[0]
    return results[0]
