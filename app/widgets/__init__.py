"""This package holds the widgets and helpers that several screens share."""
