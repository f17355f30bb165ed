"""This module rewrites the notations that the rules know, so that equal things are written alike.

Grading and searching for an answer read a text through the same rewrites. Whatever is not rewritten
stays in the text as a sign, and `doubts.py` then keeps the rules from being sure.
"""

import html
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from authoring.rules.text.rewriting import rewrite, rewrites
from authoring.rules.text.words import collapse_spaces, folded_words

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh
    twelfth""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_VALUES = {
    **{word: n for n, word in enumerate(_SMALL)},
    **{word: n for n, word in enumerate(_ORDINALS, 1)},
    **{f"{word}th": n for n, word in enumerate(_SMALL) if n > 12},
    **{word: n * 10 for n, word in enumerate(_TENS, 2)},
    **{f"{word[:-1]}ieth": n * 10 for n, word in enumerate(_TENS, 2)},
}
SCALES = {"hundred": 2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
SCALES |= {"lakh": 5, "crore": 7, "万": 4, "萬": 4, "亿": 8, "億": 8}
"""The words that multiply a number, each with its power of ten."""
SHORT_SCALES = {"k": 3, "m": 6, "mn": 6, "mln": 6, "b": 9, "bn": 9, "tn": 12}
"""Their short forms, which are certain only in a sum of money: "5m" may be five metres."""
_LARGE = "(?:thousand|million|billion|trillion)"
_UNDER_100 = (
    rf"(?:(?:{'|'.join(_TENS)})[ -](?:{'|'.join(_SMALL[1:10] + _ORDINALS[:9])})"
    rf"|{'|'.join(_VALUES)})\b"
)
_UNDER_1000 = rf"(?:{_UNDER_100}|a(?= hundred| {_LARGE}))(?: hundred\b(?:(?: and)? {_UNDER_100})?)?"
_OPENINGS = "|".join(sorted({word[:3] for word in _VALUES}))
_IN_WORDS = (
    rf"(?i)\b(?=[aefnostz])(?={_OPENINGS}|a )(?<!per )"  # Most words fail this quick test.
    rf"{_UNDER_1000}(?: {_LARGE}\b(?:,? {_UNDER_1000} {_LARGE}\b)*"
    rf"(?:(?: and)? (?>{_UNDER_1000})(?! {_LARGE}))?)?"
)
_HAN_DIGITS = dict(zip("〇一二三四五六七八九零两", (*range(10), 0, 2), strict=True))
_HAN_POWERS = {"十": 1, "百": 2, "千": 3}
_HAN_FIRST = f"[{''.join(_HAN_DIGITS)}十]"
# One character alone is as often part of a word, so its neighbours must show it to be a number.
_IN_HAN = (
    rf"{_HAN_FIRST}(?:[{''.join(_HAN_DIGITS)}十百千万萬亿億]{{1,20}}"
    r"|(?<![^\W是为為有共了].)(?=\W|$|[年月个個])|(?<=[年月].))"
)
_LATEX_SYMBOLS = {"times": "×", "cdot": "×", "sharp": "♯", "flat": "♭", "pi": "π", "infty": "∞"}
_LATEX_GROUPS = (
    (r"\\[dt]?frac\{(\w+)\}\{(\w+)\}", r" \1/\2"),
    (r"\\(?:boxed|mbox|text(?:bf|it|rm)?|math(?:bf|it|rm))\{([^{}]*)\}", r"\1"),
)


def _compatible(found: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", found[0]).replace("−", "-").replace("⁄", "/")


def _words_to_digits(found: re.Match[str]) -> str:
    total = group = 0
    for word in folded_words(found[0]):
        if word == "hundred":
            group *= 100
        elif word in SCALES:
            total, group = total + group * 10 ** SCALES[word], 0
        else:
            group += 1 if word == "a" else _VALUES.get(word, 0)
    return str(total + group)


def _han_to_digits(found: re.Match[str]) -> str:
    if re.search("[百千万萬亿億][一二三四五六七八九]$", found[0]):
        return found[0]  # In speech, 三百五 is 350.
    total = group = digits = 0
    for character in found[0]:
        if character in _HAN_DIGITS:
            digits = digits * 10 + _HAN_DIGITS[character]
        elif character in _HAN_POWERS:
            group, digits = group + (digits or 1) * 10 ** _HAN_POWERS[character], 0
        else:
            scale = 10 ** SCALES[character]
            total = total - total % scale + (total % scale + group + digits) * scale
            group = digits = 0
    return str(total + group + digits)


def _full_years(found: re.Match[str]) -> str:
    century, first, last = found.groups()
    return f"{century}{first}-{century}{last}" if first < last else found[0]


def _scaled(number: str, power: int) -> str:
    return f"{Decimal(number).scaleb(power):f}"


MARKUP = rewrites(
    (r"\\u([0-9a-cA-Ce-fE-F][0-9a-fA-F]{3})", lambda found: chr(int(found[1], 16))),
    (r"\\(?!text|times|tfrac|right\b)[nrt]", " "),
    (r"&#?\w{2,8};", lambda found: html.unescape(found[0])),
    (r"<sup>(-?\d+)</sup>", r"^\1"),
    (r"</?(?:a|b|i|u|em|strong|span|mark|code|sub)\b[^<>]{0,500}>", ""),
    (r"</?[a-zA-Z][^<>]{0,500}>", " "),
    (r"\]\([^()\s]{0,500}\)|\[\d{1,3}\]", " "),
    (r"[*`]+", ""),
    (r"[_|\[\]]+", " "),
    (r"\s\s+", " "),
)
"""These remove Markdown, HTML and JSON's escapes, which may stand between an answer's words."""

SYMBOLS = rewrites(
    (r"\{,\}", ","),
    (r"\^\{?\\circ\}?", "°"),
    (r"\^\{(-?\w+)\}", r"^\1"),
    *_LATEX_GROUPS * 2,
    (r"\$(?<!\\\$)\$?((?:\\\$|[^$\n]){1,200}?)(?<![\s\\])\$\$?(?!\d)", r"\1"),
    (r"\\(?:[()\[\]!]|(?:left|right)\b|(?=[%$&#]))", ""),
    (r"\\[,;: ]", " "),
    (rf"\\({'|'.join(_LATEX_SYMBOLS)})(?![a-z])", lambda found: _LATEX_SYMBOLS[found[1]]),
    (r"[⁰¹²³⁴-⁹⁺⁻][⁰¹²³⁴-⁹⁺⁻]*", lambda found: f"^{_compatible(found)}"),
    (r"[¼-¾⅐-⅞]", lambda found: f" {_compatible(found)}"),
    (r"[！-～￠-￦₀-₉Ⅰ-ⅿ㌀-㏿℃℉µ−⁄\xa0\u2000-\u200a\u202f\u3000]", _compatible),
    (r"[#♯](?<=(?<![A-Za-z\d])[A-Ga-g].)(?![#♯])", " sharp "),
    (r"♭", " flat "),
    (r"b(?<=\b[A-G]b)(?= (?i:major|minor))", " flat"),
    (r" [Pp]lus\b", "+"),
    (r" & ", " and "),
    (r"([JS])nr\b", r"\1r"),
    (r"  +", " "),
)
"""These rewrite LaTeX, superscripts, fractions, full-width forms and accidentals."""

NUMBERS = rewrites(
    (
        r"[1-9](?<![\d.].)(?<!\d,.)\d{0,2}([, ])\d{3}(?:\1\d{3})*(?!,?\d)",
        lambda m: m[0].replace(m[1], ""),
    ),
    (r"(\d)(?i:st|nd|rd|th)\b", r"\1"),
    (r"\.(?<![^\s($€£-]\.)(?=\d)", "0."),
    (_IN_WORDS, _words_to_digits),
    (_IN_HAN, _han_to_digits),
    (r"(?:[Mm]inus|[Nn]egative) (?=\d)|–(?<!\S–)(?<!\d –)(?=\d)", "-"),
    (
        r"(\d(?<![\w.].)\d{0,14}+(?:\.\d{1,15}+)?+)"
        r"(?: ?[×x*·] ?10\^|e|E(?=[-+]))([-+]?\d\d?)(?!\w|\.\d)",
        lambda found: _scaled(found[1], int(found[2])),
    ),
    (r"10(?<![\w.]10)\^(-?\d\d?)(?!\.?\d)", lambda found: _scaled("1", int(found[1]))),
    (
        r"(\d(?<![\d.].)\d{0,14}+(?:\.\d{1,15}+)?+) ?+(?=[^\W\d])"
        rf"((?i:{'|'.join(SCALES)}))(?![a-z\d])",
        lambda found: _scaled(found[1], SCALES[folded_words(found[2])[0]]),
    ),
    (
        rf"([$€£¥₹] ?)(\d{{1,15}}(?:\.\d{{1,15}})?) ?((?ai:{'|'.join(SHORT_SCALES)}))(?![\w&-])",
        lambda found: found[1] + _scaled(found[2], SHORT_SCALES[found[3].lower()]),
    ),
    (r" (?<=\d{4} )(?:to|[-–]) (?=\d{4})", "-"),
    # "1648-51" is a span of years, but "1901-03" may be a month.
    (r"([12]\d)(?<![\d.-]..)(\d\d)[-–](1[3-9]|[2-9]\d)(?![\d/-])", _full_years),
    (r"B\. ?C\.(?:E\b\.?)?|A\. ?D\.|C\.E\.", lambda found: re.sub("[. ]", "", found[0])),
)
"""These write each number in plain digits: "twenty-first" as 21, and "3×10^6" as 3000000."""


@lru_cache(maxsize=65_536)
def plain(text: str) -> str:
    """Return an answer on one line, with its symbols and numbers as the rules read them."""
    text = collapse_spaces(text)
    if text.isascii() and text.replace(" ", "").isalpha():
        words = text.lower().split()
        if _VALUES.keys().isdisjoint(words) and {
            *SCALES,
            "major",
            "minor",
            "plus",
            "jnr",
            "snr",
        }.isdisjoint(words):
            return text
    return rewrite(text, SYMBOLS + NUMBERS).strip()
