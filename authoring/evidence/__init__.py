"""Extends a question's trail, and saves and cites the sources that support it."""
