"""HANDOFF.md: start one, keep a copy of each, give a session the right one, and say what has drifted since."""
