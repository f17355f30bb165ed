"""Releases, which are frozen and numbered lists of the revisions that passed the gate."""
