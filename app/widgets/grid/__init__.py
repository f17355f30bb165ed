"""This package draws the grid of candidates by clues, for authors and for verifiers."""
