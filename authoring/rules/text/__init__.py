"""This package normalises and matches text, for leaks, quotes, search results and grading."""
