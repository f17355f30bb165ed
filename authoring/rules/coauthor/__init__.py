"""The rules that the co-author's work must meet."""
