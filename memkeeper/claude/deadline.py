"""End a hook's work in time. The client drops the reply of a hook that times out, and tells nobody."""

import threading
from collections.abc import Callable
from typing import TypeVar

from memkeeper.core.budget import allowed

Result = TypeVar("Result")


class OutOfTime(Exception):
    """The work goes on in the background until the process ends, so it has to be safe to kill."""


def within(seconds: float, work: Callable[[], Result]) -> Result:
    results: list[Result] = []
    faults: list[Exception] = []

    def attempt() -> None:
        try:
            results.append(work())
        except Exception as error:
            faults.append(error)

    worker = threading.Thread(target=attempt, daemon=True)
    worker.start()
    worker.join(allowed(seconds, "hook"))
    if faults:
        raise faults[0]
    if not results:
        raise OutOfTime
    return results[0]
