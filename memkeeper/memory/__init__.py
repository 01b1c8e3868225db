"""A memory folder as data: documents, a snapshot of them, and a plan to change them."""
