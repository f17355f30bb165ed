"""This module tells a text's language by its script and its small words."""

import re
import unicodedata
from collections import Counter

from authoring.rules.text.words import COMMON_WORDS, fold, folded_words, is_unspaced

_THAI_LAO_BURMESE_OR_KHMER = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]")
_SMALL_WORDS = {
    "de": "der die das den dem des und ein eine einer im in von mit für auf ist war wurde als er"
    " sie zu zum zur nach bei am an sich aus wer wie welche welcher",
    "es": "el la los las un una de del y en que por con para fue es su sus se al a cual quien",
    "fr": "le la les un une de des du et en que qui dans par pour est a été il elle au aux sur son"
    " quel quelle",
    "it": "il lo la gli le un una di del della e in che per con nel nella è fu da si al a",
    "nl": "de het een van en in op met voor is was werd hij zij aan bij uit die dat",
    "pl": "w i na z się do był była jest oraz przez od po roku",
    "pt": "o a os as um uma de do da dos das e em no na que por com para foi é qual",
    "sv": "och og en ett et i på av af som är er var med för til till han hon hun den det",
}
_WORDS_BY_LANGUAGE = {
    "en": COMMON_WORDS,
    **{language: frozenset(words.split()) for language, words in _SMALL_WORDS.items()},
}
_SIGNS_OF_ENGLISH = frozenset(
    """and at by did from had has her his how is it of she that the this was were what when where
    which who whom whose with""".split()  # noqa: SIM905
)
"""The small words of English that few other languages have, unlike "a", "in" and "on"."""


def is_english(text: str) -> bool:
    """Tell whether a text not only may be English, but shows it by a word such as "the"."""
    return not _SIGNS_OF_ENGLISH.isdisjoint(folded_words(text)) and "en" in languages_of(text)


def share_language(one: str, other: str) -> bool:
    """Tell whether two texts seem to be in the same language. If either is unknown, they do not."""
    return not languages_of(one).isdisjoint(languages_of(other))


def languages_of(text: str) -> set[str]:
    """Return the languages that a text may be in. Any script but Latin counts as one language."""
    words = re.findall(r"[^\W\d_]+", text)
    scripts = Counter(
        unicodedata.name(letter, "?").split()[0]
        for word in words
        for letter in word
        # A name in Latin letters says little about the language of the sentence around it.
        if not (letter.isascii() and word[0].isupper())
    )
    if scripts["HIRAGANA"]:  # Japanese mixes three scripts.
        scripts["HIRAGANA"] += scripts.pop("KATAKANA", 0) + scripts.pop("CJK", 0)
    for wide in ("CJK", "HIRAGANA"):
        scripts[wide] *= 3  # One character says as much as several letters.
    if scripts.total() and (script := scripts.most_common(1)[0][0]) != "LATIN":
        return {script}
    counts = {
        language: sum(word.lower() in small for word in words)
        for language, small in _WORDS_BY_LANGUAGE.items()
    }
    if most := max(counts.values()):
        likeliest = {language for language, count in counts.items() if count == most}
    else:
        likeliest = {"en"}
    has_accents = any(word.islower() and fold(word) != word for word in words)
    return likeliest - {"en"} if has_accents and most < 2 else likeliest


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
