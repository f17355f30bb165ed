"""The co-author: a model that proposes outlines, which are verified and never trusted."""
