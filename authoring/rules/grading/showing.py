"""The one way to ask whether a text shows an answer."""

from collections.abc import Iterable

from authoring.rules.text.names import Mention, find_names


def find_answer(text: str, answers: Iterable[str]) -> list[Mention]:
    """List the places where a text shows one of these answers, in any form that grades correct."""
    return find_names(text, answers)
