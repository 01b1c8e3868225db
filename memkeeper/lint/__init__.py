"""Read-only checks of a memory folder against itself and its project."""
