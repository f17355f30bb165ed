"""This module validates the name of a set, a person, a topic or a recipient."""

from authoring.errors import InputError
from authoring.rules.text.words import fold, squeeze


def valid_name(name: str) -> str:
    """Return the name with single spaces, or raise InputError if it cannot be used."""
    if not fold(name) or len(name) > 80 or not squeeze(name).isprintable():
        raise InputError("A name needs letters or digits, and at most 80 characters.")
    return squeeze(name)
