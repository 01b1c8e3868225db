"""What to tell the person when a command fails."""

import errno

from memkeeper.claude import sandbox
from memkeeper.claude.settings import settings_path
from memkeeper.core.command_line import launch_dir
from memkeeper.core.errors import MemkeeperError

# Linux's sandbox mounts a folder read-only, and that of macOS denies the operation.
_WRITE_DENIED = (errno.EROFS, errno.EPERM, errno.EACCES)
_BY_ITSELF = "a command that starts with the word `memkeeper` and stands by itself, with no pipe and no `cd`"


def describe(error: MemkeeperError | OSError) -> str:
    if isinstance(error, MemkeeperError):
        lines = [str(error), error.hint]
    elif error.filename:
        lines = [f"{error.strerror}: {error.filename}"]
    else:
        lines = [str(error)]
    if sandbox.is_inside() and _was_denied(error):
        lines.append(_sandbox_hint())
    return "\n".join(lines).strip()


def _was_denied(error: BaseException | None) -> bool:
    """Whether the system refused a write, here or in the error that this one puts in other words."""
    while error:
        if isinstance(error, OSError) and error.errno in _WRITE_DENIED:
            return True
        error = error.__cause__ or error.__context__
    return False


def _sandbox_hint() -> str:
    cause = "This ran in Claude Code's sandbox, where memory and its history cannot be written."
    launch = launch_dir()
    if sandbox.lets_us_out(launch):
        return f"{cause}\nThe settings let out only {_BY_ITSELF}."
    return (
        f"{cause}\nTo allow it, the person can add this to {settings_path('user', launch)}:\n"
        f"  {sandbox.SETTING}\n"
        f"That lets out {_BY_ITSELF}."
    )
