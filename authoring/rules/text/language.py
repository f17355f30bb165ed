"""This module tells enough of a text's language for a rule to know whether it can read it."""

import re
import unicodedata

from authoring.rules.text.words import folded_words, is_unspaced

_THAI_LAO_BURMESE_OR_KHMER = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_ENGLISH = frozenset(
    """and at by did from had has her his how is it of she that the this was were what when where
    which who whom whose with""".split()  # noqa: SIM905
)
_OTHER_LATIN = frozenset(
    """che cual das de dei del dem der des die een ein eine el en est et fue het il ist la le les
    los och og qual que quel quelle qui quien som um un una und une van von welche welcher wer wie
    wurde""".split()  # noqa: SIM905
)


def is_english(text: str) -> bool:
    """Tell whether a text is shown to be English by its small words, such as "the" and "who"."""
    said = folded_words(text)
    english = sum(word in _ENGLISH for word in said)
    other = sum(word in _OTHER_LATIN for word in said)
    return english >= max(other, 1) and 2 * sum(map(str.isascii, said)) > len(said)


def scripts_of(text: str) -> set[str]:
    """Return the names of the scripts that a text's letters are in, such as "LATIN" and "CJK"."""
    letters = filter(str.isalpha, "".join(folded_words(text)))
    return {unicodedata.name(letter, "").partition(" ")[0] for letter in letters}


def has_unbroken_words(text: str) -> bool:
    """Tell whether a text has a script whose words `words` cannot tell apart, such as Thai."""
    return not text.isascii() and bool(_THAI_LAO_BURMESE_OR_KHMER.search(text))


def takes_no_spaces(text: str) -> bool:
    """Tell whether a text has any script that is written without spaces between its words."""
    return is_unspaced(text) or has_unbroken_words(text)
