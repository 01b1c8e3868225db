"""Stop waiting for work that overruns, whatever holds it up: a mutex, a huge folder or a stalled disk."""

import _thread  # the checkpoint cannot afford to import threading

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def finishes_within(seconds: float, work: "Callable[[], None]") -> bool:
    """Work that overruns goes on until the process ends, so it has to be safe to kill. Its errors are raised here."""
    errors: list[Exception] = []
    running = _thread.allocate_lock()

    def run() -> None:
        try:
            work()
        except Exception as error:
            errors.append(error)
        finally:
            running.release()

    running.acquire()
    _thread.start_new_thread(run, ())
    finished = running.acquire(timeout=seconds)
    if errors:
        raise errors[0]
    return finished
