"""Counts the candidates that a draft's clues leave, and advises on how to improve the clues."""
