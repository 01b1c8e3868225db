"""Triggers: the moments at which a saved rule matters, kept in the rule's own frontmatter."""
