"""What every other package builds on: errors, text, the config and memkeeper's own files."""
