"""Errors that reach the person as a message, not a traceback."""


class MemkeeperError(Exception):
    """Wrong usage or unusable input. The hint says what to do next."""

    exit_status = 2

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class Refused(MemkeeperError):
    """A request that was understood and turned down."""

    exit_status = 1
