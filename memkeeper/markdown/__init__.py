"""Markdown and frontmatter scanning that keeps offsets, so that edits can be spliced in."""
