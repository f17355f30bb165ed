"""This module tells an item's codes ("CA", "fr", a flag) from its short names ("MIT").

A code matches text that is not about the item, as "CA" does in "ca. 1850". But a real name that is
taken for a code lets a leak or a solve go unseen, so only the shapes listed here are codes.

A label is never a code, nor is a short alias with a digit ("U2"). For other aliases, the first of
these that fits decides:

1. No letters, or an ISO number and a colon: a code.
2. Over three letters, or several characters that are not ASCII ("NASA", "США"): a name.
3. The start of a one-word label, in capitals or with a full stop ("CAN", "Can."): a code.
4. The initials of another of its names, unless in lower case ("USA"): a name.
5. A common English word ("He"): a code.
6. Of an item that standards give codes, unless written like "Sam" ("PT", "de"): a code.
7. Anything else ("TNT"): a name.
"""

import re
from collections.abc import Sequence

from authoring.rules.text.words import COMMON_WORDS, fold, folded_words

_LONGEST_CODE = 3
_FLAG = re.compile("[\U0001f1e6-\U0001f1ff]{2}")
_LANGUAGE_CODE = re.compile("[a-z]{2}")
_ISO_CODE = re.compile(r"ISO[ -]?(?:639|3166|4217)(?:-\d)?\s?:")


def codes_among(aliases: Sequence[str], labels: Sequence[str]) -> list[str]:
    """Return the aliases of one item that are codes. A label, or a word of one, is never a code."""
    return [alias for alias in aliases if alias not in labels and _is_code(alias, labels, aliases)]


def _has_codes(aliases: Sequence[str]) -> bool:
    """Tell whether the item is a country, a language or the like, which standards give codes."""
    return any(
        _FLAG.fullmatch(name) or _ISO_CODE.match(name) or _LANGUAGE_CODE.fullmatch(name)
        for name in aliases
    )


def _is_code(alias: str, labels: Sequence[str], aliases: Sequence[str]) -> bool:
    letters = "".join(folded_words(alias))
    if not letters or _ISO_CODE.match(alias):
        return True
    if len(letters) > _LONGEST_CODE or not letters.isalpha():
        return False
    if not alias.isascii():
        return len(alias) == 1 and _has_codes(aliases)
    if any(fold(alias) in (fold(label), *folded_words(label)) for label in labels):
        return False
    # This comes before initials, because "FR" is France cut short, not "French Republic".
    if _is_cut_short(alias, letters, labels):
        return True
    if not alias.islower() and any(letters in _initials(name) for name in (*labels, *aliases)):
        return False
    if letters in COMMON_WORDS:  # "He" for helium
        return True
    # "PRT" looks like "TNT" or "VW", and is taken for a code only because its item has codes.
    return _has_codes(aliases) and (len(letters) < _LONGEST_CODE or not alias.istitle())


def _is_cut_short(alias: str, letters: str, labels: Sequence[str]) -> bool:
    """Tell whether the alias abbreviates a one-word label, and is no word like "Sam" or "gym"."""
    is_abbreviation = alias.isupper() or alias.endswith(".")
    one_word_labels = [label for label in map(fold, labels) if " " not in label]
    return is_abbreviation and any(label.startswith(letters) for label in one_word_labels)


def _initials(name: str) -> tuple[str, str]:
    """Return the first letters of a name's words, with and without words such as "of"."""
    words = folded_words(name)
    if all(len(word) == 1 for word in words):  # "C.A." is not a name that "CA" stands for.
        return "", ""
    return (
        "".join(word[0] for word in words),
        "".join(word[0] for word in words if word not in COMMON_WORDS),
    )
