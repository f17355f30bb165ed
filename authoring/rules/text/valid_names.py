"""This module validates the name of a set, a person, a topic or a recipient."""

from authoring.errors import InputError
from authoring.rules.text.words import collapse_spaces, fold


def valid_name(name: str) -> str:
    """Return the name with single spaces, or raise InputError if it cannot be used."""
    if not fold(name) or len(name) > 80 or not collapse_spaces(name).isprintable():
        raise InputError("A name needs letters or digits, and at most 80 characters.")
    return collapse_spaces(name)
