"""This module tells when two answers hold something that comparing their words cannot settle.

The rules understand letters, digits and plain punctuation. Any other character is a sign, so a new
symbol makes them unsure without having to be listed.
"""

import re
import unicodedata
from functools import lru_cache

from authoring.rules.text.short_names import without_note
from authoring.rules.text.words import COMMON_WORDS, fold

_PUNCTUATION = (
    r""".,;:!?'"`´‘’‚“”„«»‹›()\[\]/&*…·•・･®™©¡¿。、「」『』《》〈〉【】\-\u2010-\u2015"""
)
_INVISIBLE = r"\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufe0f\ufeff"
_SIGN = re.compile(
    rf"[^\w\s{_PUNCTUATION}{_INVISIBLE}]"
    # Plain punctuation is a sign too, where it is part of a number, a formula or a grade.
    r"|(?<=\d)(?:[.,/:*]|(?<!\d{4}) ?[-–] ?)(?=\d)|(?<![\w.)-])(?<!\d )-(?=\d)|(?<=\d)!"
    r"|(?<=\b\w)\((?=\w[-+)])|(?<=\b[A-Z])(?:\*(?!\*)|-)(?![\w-])|(?<=\bAB)-(?!\w)"
    r"|(?<=\b[A-Ga-g][ -])(?i:sharp|flat|natural)\b"
    # In the symbol of a unit, "m" is not "M", and "b" is not "B".
    r"|(?:(?<=\d)|(?<=\d ))(?:[mM](?:[A-Z][a-zA-Z]?|[bgm]|bps)|[kKGT][bB](?:ps)?)\b"
)
_SAME_SIGN = {",": ".", "–": "-", "Sharp": "sharp", "Flat": "flat"}
_PART_OF_A_NAME = re.compile(r"\b\++(?![\w+])|\b(?:sharp|flat)\b")
_ABBREVIATION = re.compile(r"(?=.*[A-Z].*[A-Z])[A-Za-z&]{2,5}|[A-Z]{6}|[^\W\d]{2}|[А-Я]{2,5}")
_NUMERIC = re.compile(r"(?!.*[A-Z][a-z]{3})\W*\d")
_NOT_A_SYMBOL = "`^~|¨´¯\ufffd"


def has_meaning(answer: str) -> bool:
    """Tell whether an answer has a letter, a digit or a symbol. "?" and "-" have none."""
    return any(
        character in "#%&@§¶‰†"
        or (unicodedata.category(character)[0] in "LNS" and character not in _NOT_A_SYMBOL)
        for character in answer
    )


@lru_cache(maxsize=4096)
def signs(text: str) -> tuple[str, ...]:
    """List, in order, whatever a plain text says that its folded words leave out."""
    found = (sign.strip() for sign in _SIGN.findall(text))
    return tuple(_SAME_SIGN.get(sign, sign) for sign in found)


def has_same_signs(answer: str, candidate: str) -> bool:
    """Tell whether a candidate, which may be a sentence, has just the signs of the answer.

    Those of a number, as in "bought it for £1", cannot change an answer that has no digit.
    """
    if not re.search(r"\d", answer):
        candidate = re.sub(r"(?<!\S)[$€£]?\d[\d.,:–-]*%?", "", candidate)
    return signs(candidate) in (signs(answer), signs(without_note(answer)))


@lru_cache(maxsize=4096)
def scripts(text: str) -> frozenset[str]:
    """Return the scripts of a text's letters, by Unicode's names for them, such as "LATIN"."""
    letters = {letter for letter in fold(text) if unicodedata.category(letter) in ("Ll", "Lo")}
    return frozenset(unicodedata.name(letter, "?").split()[0] for letter in letters)


def plainly_differ(answer: str, candidate: str, *, is_quantity: bool) -> bool:
    """Tell whether two plain texts with unlike words are shown to be different answers.

    They are not if either has a sign that the rules cannot read, or may be the other in another
    script, as an abbreviation, or as a number that is written in an unknown way.
    """
    if not has_meaning(candidate):
        return True
    shapes = {re.sub(r"\d+", "0", text) for text in (answer, candidate)}
    if len(shapes) == 1 and re.fullmatch(r"0(?:[-–:/]0)+", shapes.pop()):
        return True  # Two scores, or two times of day.
    if _has_unread_signs(answer) or _has_unread_signs(candidate):
        return False
    if is_quantity or _NUMERIC.match(answer):
        return False  # Any words may be a number in some language, or the name of a day.
    return scripts(answer) == scripts(candidate) and not (
        _may_abbreviate(answer, candidate) or _may_abbreviate(candidate, answer)
    )


def _has_unread_signs(text: str) -> bool:
    # The vowel marks of scripts such as Devanagari are signs, but they only spell words.
    found = signs(_PART_OF_A_NAME.sub("", text))
    return any(unicodedata.category(sign[0])[0] != "M" for sign in found)


def _may_abbreviate(short: str, long: str) -> bool:
    """Tell whether one text may be short for another.

    Its letters need not be the other's, as "KGB", "Au" and "W" show, so looking like one is enough.
    """
    written = re.sub(r"^[Tt]he |\.(?: (?=\w\b))?", "", short)
    if _ABBREVIATION.fullmatch(written) and written.isascii() | written.isupper():
        return True
    letters, whole = fold(written).replace(" ", ""), fold(long).removeprefix("the ")
    if re.fullmatch("[A-Za-z]", written):
        return len(whole) > 1  # Two single letters, such as the choices of a quiz, do differ.
    initials = "".join(word[0] for word in whole.split() if word not in COMMON_WORDS)
    if (
        " " not in written
        and len(letters) <= 5
        and len(initials) > 1
        and initials[:2] in letters[:3]
    ):
        return True  # "usa"
    # "Caltech" and 北大 take their letters from the whole, in order.
    remaining = iter(whole)
    return (
        letters[:1] == whole[:1]
        and len(letters) < len(whole)
        and all(letter in remaining for letter in letters)
    )
