"""Suggests questions: finds clues in the graph, words them without a model, and cites them."""

from authoring.drafting.adoption import adopt
from authoring.drafting.batches import fill
from authoring.drafting.drafts import Suggestion
from authoring.drafting.paths import suggest_paths
from authoring.drafting.traits import suggest

__all__ = ["Suggestion", "adopt", "fill", "suggest", "suggest_paths"]
