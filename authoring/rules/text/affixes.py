"""This module tells which letters may be joined to a name without making it another word.

Korean joins particles to the end of a name, and Arabic and Hebrew join "and", "in" or "the" to its
start. Thai and its neighbours put no space between words at all.
"""

import re

_RUN_ON = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]+"  # Thai, Lao, Burmese and Khmer
_KOREAN = (
    "(?:[이가은는을를의에와과도만께씨님들뿐]|에서|에게서?|께서|한테서?|으?로[서써]?|부터|까지|보다"
    "|처럼|마다|조차|마저|만큼|밖에|하고){0,3}"
    # These are the forms of "to be", which is joined on too.
    r"(?:이?(?:[다며고자란나랑야]|라[고는]?|지만)|(?:였|이었)\w{1,3}|입니[다까]|[이예]에?요|인(?:가요?|데|지)?"
    "|일까요?|임)?"
)
_BEFORE = re.compile(f"[وف]?(?:[بك]?ال|لل|[بكل])?|ו?(?:כ?ש)?(?:[בכל]|מ?ה?)|{_RUN_ON}")
_AFTER = re.compile(f"{_KOREAN}|{_RUN_ON}")
_ARTICLES = {"ال": re.compile("[وف]?ل"), "ה": re.compile("ו?(?:כ?ש)?[בכל]")}
"""Each article, with the prefixes that take the place of its first letter."""
_HANGUL = re.compile("[가-힣]{2}")


def stem_of(name: str) -> str:
    """Return the part of a folded name that no prefix changes."""
    return name[1:] if len(name) > 3 and name.startswith(tuple(_ARTICLES)) else name


def prefix_length(name: str, before: str, after: str) -> int | None:
    """Count the letters that a word has before a name, or return None if it is another word.

    `before` and `after` are the word's folded letters on either side of `stem_of(name)`. A very
    short name is part of too many words to be found in any.
    """
    lost = name.removesuffix(stem_of(name))
    if (len(name) < 3 and not _HANGUL.fullmatch(name)) or not _AFTER.fullmatch(after):
        return None
    if before.endswith(lost) and _BEFORE.fullmatch(prefix := before.removesuffix(lost)):
        return len(prefix)
    is_replaced = lost and any(
        name.startswith(article) and prefixes.fullmatch(before)
        for article, prefixes in _ARTICLES.items()
    )
    return len(before) - 1 if is_replaced else None
