"""What to tell the person when a command fails."""

from memkeeper.errors import MemkeeperError


def describe(error: MemkeeperError | OSError) -> str:
    if isinstance(error, MemkeeperError):
        return f"{error}\n{error.hint}".strip()
    if error.filename:
        return f"{error.strerror}: {error.filename}"
    return str(error)
