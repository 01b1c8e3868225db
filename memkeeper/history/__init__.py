"""The only writer of memory files, and the record of every change to them, whoever made it."""
