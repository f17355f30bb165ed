"""This module finds a quote in the text of a source.

The quote becomes one regular expression, which runs over the whole text. What a quote may leave
out is first masked in place, so that a match's offsets still point into the source's own words.
"""

import bisect
import itertools
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from authoring.rules.text.locators import is_timed, quote_locator
from authoring.rules.text.sentence_ends import sentence_spans
from authoring.rules.text.words import collapse_spaces, fold, folded_words, is_unspaced, words
from schemas.sources import Passage

# These masks stand for a line-end hyphen, a footnote mark, and the break before a line number.
_HYPHEN, _NOTE, _LINE = "\0", "\1", "\r"
_DASHES = "-‐‑‒–—―−"
_QUOTES = "'\"‘’‚‛“”„‟«»ʼ`"
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_INVISIBLE = "\xad\u200b\u2060\ufeff"
_NUMERALS = "〇零一二三四五六七八九十百千万萬億亿"
_CLOSING = ".,;:!?…。，、；：！？"
_FOOTNOTE = re.compile(r"\[\s*(?:(?:(?:note|nb|n|注)\s*)?\d{1,3}|[a-z]|citation needed|edit)\s*\]")
_LINE_END_HYPHENS = [
    re.compile(rf"{hyphen}(?<=[^\W\d].)(?:\s*\r *\d+\s+|[^\S\t]+)(?=[^\W\d])") for hyphen in "-‐"
]
_TOKEN = re.compile(r"([\s\x01]*)(\d+(?:[.,:]\d+)*|[^\s\x01])")
_CUT_INSIDE_WORD = re.compile(
    r"""a['’]\|a | a\|['’]a                    # can't
    | [a\#][-‐‑]\|[a\#] | [a\#]\|[-‐‑][a\#]     # non-profit, 2018-23
    | a[-‐][ \n]\|a | a\|[-‐][ \n]a             # a word broken at a line's end
    | \#[.,:/٫’']\|\# | \#\|[.,:/٫’']\#         # 1.5, 1,000, 3/4
    | (?<![a\#.])[-−–.]\|[$€£]?\#             # -5, .5
    | \#\|[^\S\t\n]?[%％‰⁻] | \#\|[万萬億亿千百]
    | (?<![\#,.])\#{1,3}(?:\|[^\S\t\n]|[^\S\t\n]\|)\#{3}(?![\#]|,\#{3})   # 268 000
    """,
    re.VERBOSE,
)
_UNSPOKEN_PUNCTUATION = re.compile(r"[.,;:!?](?!\d)|[…—。，、；：！？]|(?<= )[-–](?= )")
_BLOCK = 256


class FoundQuote(NamedTuple):
    """A quote as its source words it, and where it is in the passages' `quotable_text`."""

    passage: Passage
    first: int
    """The index of the passage in which it starts."""
    offset: int
    length: int


def find_phrase(text: str, phrase: str) -> tuple[int, int] | None:
    """Return the span where the text has the phrase's words in order, or None.

    Case, accents and punctuation are ignored.
    """
    if fold(phrase) not in fold(text) or not (wanted := folded_words(phrase)):
        return None
    text_words, folded = words(text), folded_words(text)
    for place in range(len(text_words) - len(wanted) + 1):
        if folded[place] == wanted[0] and folded[place : place + len(wanted)] == wanted:
            return text_words[place].start, text_words[place + len(wanted) - 1].end
    return None


def find_quote(passages: Sequence[Passage], quote: str) -> Passage | None:
    """Find a quote in a source's passages, and return the source's own text with its locator.

    The quote may span passages. Differences in case, white space, line-end hyphens, ligatures, the
    style of quotes and dashes, footnote marks and line numbers are ignored. So is punctuation in
    passages located by time, since nobody can hear it. A quote never begins or ends inside a word
    or a number. None means that the quote was not found.
    """
    found = locate_quote(passages, quote)
    return found.passage if found else None


def locate_quote(passages: Sequence[Passage], quote: str, skip: int = 0) -> FoundQuote | None:
    """Find a quote as `find_quote` does, but not in the first `skip` characters, and say where."""
    if found := _find(passages, quote, skip):
        return found
    timed = [index for index, passage in enumerate(passages) if is_timed(passage.locator)]
    found = _find([passages[index] for index in timed], quote, 0, spoken=True) if timed else None
    return found._replace(first=timed[found.first]) if found else None


def quotable_span(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the span nearest to this one that cuts no word, number or footnote mark."""
    for edge in (start, end):
        for mark in _FOOTNOTE.finditer(text, max(edge - 20, 0), edge + 20):
            start = mark.end() if mark.start() <= start < mark.end() else start
            end = mark.start() if mark.start() < end < mark.end() else end
    if not (inner := text[start:end].strip()):
        return start, start
    start = text.index(inner, start)
    end = start + len(inner)
    while cuts_word(text, start) or text[start].isspace():
        start -= 1
    while (
        cuts_word(text, end)
        or text[end - 1].isspace()
        or (text[end - 1] in "-‐" and cuts_word(text, end + 1))  # a word broken at a line's end
    ):
        end += 1
    return start, end


def _find(
    passages: Sequence[Passage], quote: str, skip: int, *, spoken: bool = False
) -> FoundQuote | None:
    """Search the passages for a quote. With `spoken`, punctuation between words is ignored."""

    def mask(text: str) -> str:
        return _UNSPOKEN_PUNCTUATION.sub(" ", _masked(text)) if spoken else _masked(text)

    wanted = mask(quotable_text(quote)).casefold().strip()
    body = wanted.rstrip(_CLOSING + _NOTE + " ").lstrip("… " + _NOTE).removeprefix("...")
    if not any(map(str.isalnum, body)):
        return None
    texts = [quotable_text(passage.text) for passage in passages]
    text = "\n".join(texts)
    masked = mask(text)
    blocks = [masked[at : at + _BLOCK].casefold() for at in range(0, len(masked), _BLOCK)]
    starts = [0, *itertools.accumulate(map(len, blocks))]

    def original_offset(offset: int) -> int:
        """Convert an offset in the case-folded text to one in the original text."""
        # Folding lengthens ligatures and ß.
        block = bisect.bisect_right(starts, offset) - 1
        at, inside = min(block * _BLOCK, len(masked)), offset - starts[block]
        lengths = (len(letter.casefold()) for letter in masked[at : at + inside])
        return at + bisect.bisect_left([0, *itertools.accumulate(lengths)], inside)

    # A bracket that stands apart, as in "had [12] ships", is a word and not a footnote's mark.
    bracketed_words = [
        m[0] for m in _FOOTNOTE.finditer(quote) if re.search(r"\w\s$", quote[: m.start()])
    ]
    pattern, folded, position = re.compile(_quote_pattern(body)), "".join(blocks), 0
    while match := pattern.search(folded, position):
        start, end = map(original_offset, match.span())
        whole = start >= skip and not cuts_word(text, start) and not cuts_word(text, end)
        if whole and all(mark in text[start : end + 8] for mark in bracketed_words):
            closing = wanted[len(wanted.rstrip(_CLOSING)) :]
            if text.startswith(closing, end):
                end += len(closing)
            return quote_at(passages, texts, start, end)
        position = match.start() + 1
    return None


def quotable_text(text: str) -> str:
    """Normalise a text's Unicode and line ends, and remove its invisible characters."""
    if text.isascii() and "\r" not in text:
        return text
    text = unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\xad\n", "-\n")
    for unseen in _INVISIBLE:
        text = text.replace(unseen, "")
    return text


def _masked(text: str) -> str:
    """Mask line-end hyphens and footnote marks, and mark line numbers, keeping every offset."""
    numbers = list(re.finditer(r"\n *(\d{1,2})(?=\s)", f"\n{text}"))
    values = [int(number[1]) for number in numbers]
    # Only numbers that count up, three in a row, are line numbers.
    runs = (
        n for n in range(len(values) - 2) if values[n] + 2 == values[n + 1] + 1 == values[n + 2]
    )
    cuts = sorted({numbers[n + step].start() for n in runs for step in range(3)} - {0})
    text = _LINE.join(text[a : b - 1] for a, b in itertools.pairwise([0, *cuts, len(text) + 1]))
    for broken in _LINE_END_HYPHENS:
        text = broken.sub(lambda found: _HYPHEN * len(found[0]), text)
    return _FOOTNOTE.sub(lambda found: _NOTE * len(found[0]), text)


def _quote_pattern(quote: str) -> str:
    """Build the regular expression that matches a masked quote in a masked source."""
    # In a line copied from a CSV file, a comma between digits may part two cells.
    is_row = bool(re.search(r"[^\d\s][,;|]\S|\S[,;|][^\d\s]|\d[;|]\d|\d,\d{4}|,\d\d?,", quote))
    tokens = _TOKEN.findall(re.sub(r"\x00+", _HYPHEN, quote))
    parts, before = [], ""
    for space, token in tokens:
        if before:
            parts.append(_gap_pattern(before, bool(space), token))
        parts += (_character_pattern(letter, is_row) for letter in token)
        before = (before + space[:1] + token)[-5:]
    # `cuts_word` makes the real test of both ends. These lookarounds only save it work.
    if re.match("[a-z0-9]", quote):
        parts.insert(1, "(?<![a-z0-9].)")
    if re.match("[a-z0-9]", before[-1]):
        parts.append("(?![a-z0-9])")
    return "".join(parts)


def _character_pattern(letter: str, is_row: bool) -> str:
    """Return the pattern for one character of a quote. `is_row` means a quote of a table's row."""
    if letter == _HYPHEN:
        return rf"(?:\x00+|[{_DASHES}]\s*)?"
    if letter in _DASHES:
        return rf"(?:[{_DASHES}－]|\x00+)"
    if letter in _QUOTES:
        return f"[{_QUOTES}]?" if is_row and letter == '"' else f"[{_QUOTES}]"
    if letter.isalpha():
        return letter
    if "！" <= letter <= "～":
        letter = chr(ord(letter) - 0xFEE0)
    if not "!" <= letter <= "~":
        return re.escape(letter)
    between_cells = r"\t" if is_row and letter in ",;|" else ""
    return f"[{re.escape(letter)}{chr(ord(letter) + 0xFEE0)}{between_cells}]"


def _gap_pattern(before: str, spaced: bool, token: str) -> str:
    """Return the pattern for what the source may have between two tokens of the quote."""
    if _HYPHEN in (before[-1], token):
        return ""
    joined = _is_word_character(before[-1]) and _is_word_character(token[0])
    if joined and not spaced:
        return r"\x00*+"
    # After a number or a unit, a raised digit is a power.
    may_have_mark = re.search(r"(?:[^\W\d]{4}|[^\w]|\b[12]\d{3}|[\u3040-\u9fff])$", before)
    marks = f"{_SUPERSCRIPTS}*" if may_have_mark else ""
    # In a PDF, a footnote's number is a plain one after the punctuation.
    after_punctuation = spaced and re.fullmatch(r"[^\W\d]{4}[.,;”\"]", before)
    footnote_number = r"(?:\d{1,3}(?=\s))?" if after_punctuation else ""
    needs_space = joined or (spaced and token[0].isdigit() and re.search(r"\d[.,:]$", before))
    required_space = r"(?<=[\s\x01])" if needs_space else ""
    return rf"{footnote_number}(?:\r *\d+\b|[\s\x01†‡{marks}])*{required_space}"


def _is_word_character(letter: str) -> bool:
    return unicodedata.category(letter)[0] in "LMN" and not is_unspaced(letter)


def cuts_word(text: str, at: int) -> bool:
    """Tell whether cutting the text at this offset would cut a word or a number."""
    left, right = text[max(at - 8, 0) : at], text[at : at + 8]
    if not left or not right:
        return False
    if right[0] in _SUPERSCRIPTS and re.search(r"(?:[^\W\d]{4}|\b[12]\d{3})$", left):
        return False
    if _is_word_character(left[-1]) and _is_word_character(right[0]):
        return True
    if left[-1] in _NUMERALS and right[0] in _NUMERALS:
        return True
    # The pattern reads a sketch of the text: # is a digit, a is a letter, and | is the cut.
    shape = "|".join(
        "".join(
            "#" if c.isdecimal() else "a" if _is_word_character(c) else c.strip("#|") or "_"
            for c in side
        )
        for side in (left, right)
    )
    return bool(_CUT_INSIDE_WORD.search(shape))


def quote_at(passages: Sequence[Passage], texts: list[str], start: int, end: int) -> FoundQuote:
    """Return the quote that is a span of the passages' quotable `texts`, joined by line ends."""
    starts = [0, *itertools.accumulate(len(text) + 1 for text in texts)]
    first, last = (bisect.bisect_right(starts, at) - 1 for at in (start, end - 1))
    locator = quote_locator(
        passages[first].locator,
        passages[last].locator,
        texts[first].count("\t", 0, start - starts[first]) + 1,
        texts[last].count("\t", 0, end - starts[last]) + 1,
    )
    spanned = "\n".join(texts[first : last + 1])[start - starts[first] : end - starts[first]]
    passage = Passage(text=collapse_spaces(spanned), locator=locator)
    return FoundQuote(passage, first, start - starts[first], end - start)


def sentences(text: str) -> list[str]:
    """Split a text into sentences. The full stops of initials and titles do not end one."""
    return [text[start:end] for start, end in sentence_spans(text)]
