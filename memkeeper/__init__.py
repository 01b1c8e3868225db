"""Keep Claude Code's auto memory true, and lose none of it."""

__version__ = "0.2.0"
