"""Entry points that Claude Code runs, as `python -I -m memkeeper.hooks.NAME`."""

import gc

gc.disable()  # a hook is a short process with few cycles, and collecting during its imports would cost it a twentieth
