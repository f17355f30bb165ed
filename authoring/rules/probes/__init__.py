"""Probes: small questions to a model that show what gives a question away. They pass no check."""
