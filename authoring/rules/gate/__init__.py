"""This package holds the checks, each a pure function of a protocol, a revision and its records."""
