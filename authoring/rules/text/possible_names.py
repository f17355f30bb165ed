"""This module reduces a text to the stretches that could be names, dates or numbers.

An agent's trace keeps these in place of whole pages. They are chosen without knowing the question's
trail, so a name that the author adds later can still be looked for.
"""

import re
from urllib.parse import unquote

from authoring.rules.text.words import words

_ADDRESS = re.compile(r"https?://\S+")
_MOST_JOINING_WORDS, _LONGEST_JOINING_WORD = 2, 4
"""A name may have short words in lower case inside it, as "Gone with the Wind" has."""
_BREAK = " \n elsewhere \n "
"""Names are found across line ends, so only a word keeps two stretches from reading as one."""


def possible_names(text: str) -> str:
    """Return a text's addresses and its runs of words that are not in lower case, one a line.

    Each is given once. A script that has no capitals is kept whole.
    """
    lines = [unquote(address) for address in _ADDRESS.findall(text)]
    text = _ADDRESS.sub(_BREAK, text)
    runs: list[list[int]] = []
    joining = _MOST_JOINING_WORDS + 1
    for _, start, end in words(text):
        if text[start:end].islower() and not text[start].isdigit():
            joining += 1 if end - start <= _LONGEST_JOINING_WORD else _MOST_JOINING_WORDS + 1
            continue
        if joining > _MOST_JOINING_WORDS:
            runs.append([start, end])
        runs[-1][1], joining = end, 0
    lines += [text[start:end] for start, end in runs]
    return "\n".join(dict.fromkeys(" ".join(line.split()) for line in lines))


def searchable(names: str) -> str:
    """Return the lines of `possible_names` as a text in which no name spans two of them."""
    return names.replace("\n", _BREAK)
