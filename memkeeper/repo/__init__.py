"""The only caller of git: what the project has now, and what it once had."""
