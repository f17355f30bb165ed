"""The data models of Backtrail and its file formats. Nothing here does input or output.

Start with `draft.py`, a question with its trail of evidence, and `records.py`, what has happened to
a question. Field names are stored in databases and exports, so they cannot be changed.
"""
