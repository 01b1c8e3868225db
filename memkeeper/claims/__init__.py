"""What a document claims about its project, when that was written, and whether it still holds."""
