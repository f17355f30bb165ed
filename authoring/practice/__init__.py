"""This package builds the practice workspace: a small invented world that needs no network."""
