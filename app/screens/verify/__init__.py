"""Verify: each clue beside its evidence, and the verifier's word on it."""
