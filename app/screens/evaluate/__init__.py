"""The Evaluate screen, where a lead runs solvers over a release and studies the results."""

from app.screens.evaluate.frame import draw

__all__ = ["draw"]
