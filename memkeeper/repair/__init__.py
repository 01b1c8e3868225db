"""Repairs. Each adds its edits to a Plan, and writes nothing itself."""
