"""This module finds where the sentences of a text begin and end."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from authoring.rules.text.rewriting import Span
from authoring.rules.text.words import COMMON_WORDS

_ABBREVIATIONS = """adm approx apr assn aug ave brig bros ca capt cf cmdr co col corp dec dept dr
    feb fig figs fr ft gen gov hon jan jr lt maj messrs mlle mme mr mrs ms mt no nos nov oct op pp
    pres prof rep rev sen sep sept sgt sr st ste v vol vols vs"""
_ABBREVIATED = frozenset(_ABBREVIATIONS.split())
_CLOSERS = "\"'”’»)\\]」』）"
_FOOTNOTES = r"(?:\[[^\[\]\n]{1,16}\]|[⁰¹²³⁴⁵⁶⁷⁸⁹]+)*"
_END = re.compile(
    rf"""[。！？]+[”’」』）]*{_FOOTNOTES}
    | (?P<stop>[.!?।؟])[{_CLOSERS}]*{_FOOTNOTES}(?=\s+[\"'“‘«(\[¿¡]?(?P<next>\S))
    | \n | \s(?=\#{{1,6}}\s|•)""",
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"(?<![^\s(\[\"“.-])[^\W\d_]+\Z")
_FULL_STOP = re.compile(r"[.!?。！？](?:\W|\[\w+\]|[⁰¹²³⁴⁵⁶⁷⁸⁹])*\Z")
_WIDEST_WRAP = 120


def sentence_spans(text: str) -> Iterator[Span]:
    """Yield the span of each sentence, line or heading, without the white space around it.

    The full stop of an initial or of a usual abbreviation ends no sentence. Closing quotation marks
    and footnote marks stay with the sentence before them.
    """
    start = 0
    for end in (*(found.end() for found in _END.finditer(text) if _is_end(found)), len(text)):
        if sentence := text[start:end].strip():
            first = text.index(sentence[0], start)
            yield first, first + len(sentence)
        start = end


def is_prose(sentence: str) -> bool:
    """Tell whether a text ends as a sentence does, unlike a heading, a menu or a caption."""
    return bool(_FULL_STOP.search(sentence[-30:]))


def _is_end(found: re.Match[str]) -> bool:
    """Tell whether a full stop or the like ends its sentence, by the words on either side."""
    if not (following := found["next"]):
        return True
    if following.islower() or following in ",;:)":
        return False
    last = _LAST_WORD.search(found.string[max(found.start() - 12, 0) : found.start()])
    if found["stop"] != "." or not last:
        return True
    is_initial = len(last[0]) == 1 and (last[0].isupper() or last[0] in "bcdegp")
    return not (is_initial or last[0].lower() in _ABBREVIATED)


def with_line_ends(text: str, lines: Sequence[str]) -> str:
    """Put back the line ends that were meant, in a text that was made by joining these lines.

    The end of a heading or of a list's entry was meant, and that of a wrapped line was not. Only
    spaces are replaced, so every offset stays.
    """
    lengths = sorted(map(len, lines))
    width = lengths[len(lengths) * 9 // 10] if lines else 0
    pieces, done, cursor = [], 0, 0
    for line, following in pairwise(lines):
        if (start := text.find(line, cursor, cursor + len(line) + 1000)) < 0:
            continue
        cursor = start + len(line)
        is_full = width <= _WIDEST_WRAP and len(line) >= 0.7 * width
        goes_on = following[0].islower() or line[-1] == "," or line.split()[-1] in COMMON_WORDS
        if text[cursor : cursor + 1] == " " and not (is_full or goes_on):
            pieces.append(text[done:cursor])
            done = cursor + 1
    return "\n".join([*pieces, text[done:]])
