"""SessionStart, Stop and SessionEnd: record what changed in memory and handoffs, and let go of what is held."""

from memkeeper.claude.events import Event, Reply
from memkeeper.handoff.watch import keep_copies
from memkeeper.history.session import checkpoint
from memkeeper.hook import run
from memkeeper.moments.origins import note_origins

_STEPS = (checkpoint, keep_copies, note_origins)


def _every_step(event: Event) -> Reply | None:
    """A fault in one step does not stop the next."""
    reply = None
    fault = None
    for step in _STEPS:
        try:
            reply = step(event) or reply
        except Exception as error:
            fault = error
    # A notice is given only once, so it goes first. A fault that lasts is reported next time.
    if fault and not reply:
        raise fault
    return reply


def main() -> None:
    run(_every_step)


if __name__ == "__main__":
    main()
