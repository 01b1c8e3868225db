"""Keep Claude Code's auto memory true, and lose none of it."""

__version__ = "0.1.0"
