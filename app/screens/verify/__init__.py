"""This package draws the Verify screen: each clue beside its evidence, and the verifier's vote."""
