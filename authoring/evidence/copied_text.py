"""Detects that one source repeats another's words, so that it is not an independent source."""

import re
from itertools import groupby

from authoring.reading.formats import HTML
from authoring.rules.text.words import fold
from schemas.sources import Reading

# Lengths are UTF-8 bytes without spaces. That needs no word boundaries, and weighs a Chinese
# character as three letters.
_BLOCK = 32
_SHORTEST_RUN = 3 * _BLOCK
_MIN_SHARED = 700  # about 150 English words
_MIN_SHARED_IN_A_SHORT_TEXT = 280
_LONGEST_NOTICE = 1500
_FOOTNOTE = re.compile(r"\[[^\[\]]{1,20}\]")
_NOTICE = re.compile(
    r"\b(?:use[sd]?|accept|verwende\w+|nutz\w+|utili[sz]\w+|usa\w*|использ\w+)\b.{0,40}\bcookie"
    r"|cookies? (?:policy|settings|are)|cookie.{0,12}(?:使用|利用)|使用.{0,6}cookie"
    r"|privacy policy|all rights reserved|terms of (?:use|service)|datenschutzerkl|版权所有"
    r"|(?:licen[sc]ed|available|released|distributed) under|without warrant|hereby granted"
    r"|permission notice|(?:store|access) information on a device",
    re.IGNORECASE,
)
_WIKIPEDIA = r"(?:wikip[eé]dia|wikidata)"
_CREDIT = re.compile(
    rf"^\W*from {_WIKIPEDIA},? the free encyclopedia|aus wikipedia, der freien"
    rf"|\bthis (?:\w+ )?(?:article|page|text|entry|biography|content)\b[^.]{{0,50}}"
    rf"\b(?:(?:material|text|content|taken|adapted|copied|derived|sourced|is) from|based on)"
    rf" (?:the |an? )?(?:\w+ )?{_WIKIPEDIA}"
    rf"|^\W*(?:(?:text|content|data) )?(?:sources?|quelle|fuente|fonte|bron) ?: ?{_WIKIPEDIA}"
    r"|^\W*(?:text|content|description|biography|adapted)(?: \w+){0,2}"
    rf" from (?:the )?{_WIKIPEDIA}"
    r"|basiert auf dem (?:wikipedia-artikel|artikel.{0,100}wikipedia)|issu de.{0,20}wikipédia"
    r"|материал из википедии|(?:来源|來源|出典|来自|來自)[:： ]*(?:[维維]基百科|フリー百科事典)",
    re.IGNORECASE,
)


def share_passages(a: Reading, b: Reading) -> bool:
    """Return whether two texts share so much wording that one must be copied from the other.

    They must share about 150 words in long runs, or about 60 that make up most of the shorter text.
    """
    shorter, longer = sorted((_prose(a), _prose(b)), key=lambda text: (len(text), text))
    blocks = dict.fromkeys(shorter[at : at + _BLOCK] for at in range(0, len(shorter), _BLOCK))
    found = blocks.keys() & (longer[at : at + _BLOCK] for at in range(len(longer) - _BLOCK + 1))
    runs = (_BLOCK * len(list(run)) for hit, run in groupby(blocks, found.__contains__) if hit)
    shared = sum(run for run in runs if run >= _SHORTEST_RUN)
    return shared >= min(_MIN_SHARED, max(_MIN_SHARED_IN_A_SHORT_TEXT, 0.6 * len(shorter)))


def credits_wikipedia(reading: Reading) -> bool:
    """Return whether a page says that its text came from Wikipedia, beyond just mentioning it."""
    return any(_CREDIT.search(passage.text) for passage in reading.passages)


def _prose(reading: Reading) -> bytes:
    """Return a page's letters and digits as UTF-8, without menus, notices or repeated passages."""
    texts = dict.fromkeys(passage.text for passage in reading.passages)
    letters = (
        fold(_FOOTNOTE.sub("", text)).replace(" ", "").encode()
        for text in texts
        if len(text) > _LONGEST_NOTICE or not _NOTICE.search(text)
    )
    return b"".join(text for text in letters if len(text) >= _BLOCK or reading.format != HTML)
