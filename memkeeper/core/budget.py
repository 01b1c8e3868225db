"""How much time a piece of work really gets. Every hook imports this, so it imports nothing slow."""

import os


def allowed(seconds: float, kind: str) -> float:
    """The time that a "hook", "git" or a "mutex" really gets.

    Tests stretch it, so that a busy machine fails none of them, and shrink it, so that none waits for it to run out.
    """
    return seconds * float(os.environ.get(f"MEMKEEPER_TEST_{kind.upper()}_TIME", 1))
