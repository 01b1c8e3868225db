"""The one-writer lock and the guard that enforces it."""
