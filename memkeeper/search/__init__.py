"""Words, and finding texts by them."""
