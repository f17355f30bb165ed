"""Asking a model to solve a question, and grading its answer, for checks and evaluation alike."""
