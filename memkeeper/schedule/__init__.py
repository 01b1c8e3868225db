"""Maintenance that the system's scheduler starts."""
