"""Repairs. Each changes the memory folder only by adding its edits to a Plan."""
