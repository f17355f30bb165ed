"""This module tells whether two short texts are in the same language."""

import re
import unicodedata
from collections import Counter

from authoring.rules.text.words import COMMON_WORDS, fold

_SMALL_WORDS = {
    "de": "der die das den dem des und ein eine einer im in von mit für auf ist war wurde als er"
    " sie zu zum zur nach bei am an sich aus",
    "es": "el la los las un una de del y en que por con para fue es su sus se al a",
    "fr": "le la les un une de des du et en que qui dans par pour est a été il elle au aux sur son",
    "it": "il lo la gli le un una di del della e in che per con nel nella è fu da si al a",
    "nl": "de het een van en in op met voor is was werd hij zij aan bij uit die dat",
    "pl": "w i na z się do był była jest oraz przez od po roku",
    "pt": "o a os as um uma de do da dos das e em no na que por com para foi é",
    "sv": "och og en ett et i på av af som är er var med för til till han hon hun den det",
}
_WORDS_BY_LANGUAGE = {
    "en": COMMON_WORDS,
    **{language: frozenset(words.split()) for language, words in _SMALL_WORDS.items()},
}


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
    if scripts["HIRAGANA"]:
        return {"HIRAGANA"}
    scripts["CJK"] *= 3  # One character says as much as several letters.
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
