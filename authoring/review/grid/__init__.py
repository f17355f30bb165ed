"""Filling the grid of candidates by clues, by hand or with a searching model."""
