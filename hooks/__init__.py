"""Entry points that Claude Code runs, as `python -I -m memkeeper.hooks.NAME`."""
