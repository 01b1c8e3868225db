"""HANDOFF.md: find it, say what has drifted since it was written, and start a new one."""
