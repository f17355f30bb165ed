"""One normaliser and name matcher, for leaks, quotes, search and grading."""
