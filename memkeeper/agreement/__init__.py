"""Help memory agree with its index, with the instructions and with itself.

Nothing here can tell a contradiction from a near miss. It shortlists and dates passages, and a reader judges them.
"""
