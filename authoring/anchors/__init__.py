"""Chooses a question's anchor: the one item to which a seed fact or a video points."""
