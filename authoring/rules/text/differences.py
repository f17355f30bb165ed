"""This module finds the words in which two versions of a text differ."""

import re
from difflib import SequenceMatcher

from authoring.rules.text.rewriting import Span

# A word in a script that has spaces, or else any one character.
_TOKEN = re.compile(r"[^\W\u0e00-\u0eff\u3040-\u9fff]+|.", re.DOTALL)
_LONGEST_GAP = 5
"""Two changes with at most this many characters between them, such as " the ", read as one."""


def changed_spans(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """Return the character ranges that were removed from `before` and added to `after`."""
    old, new = (list(re.finditer(r"[a-zA-Z0-9]+|\S", text)) for text in (before, after))
    matcher = SequenceMatcher(None, [m[0] for m in old], [m[0] for m in new], autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    return (
        [(old[i].start(), old[j - 1].end()) for _, i, j, _, _ in edits if i < j],
        [(new[i].start(), new[j - 1].end()) for _, _, _, i, j in edits if i < j],
    )


def aligned_pieces(before: str, after: str) -> list[tuple[str, str]]:
    """Cut two texts into pairs of pieces, to show them as one. What was kept is in equal pairs."""
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    pieces: list[tuple[str, str]] = []
    for kind, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        was, now = "".join(old[i:j]), "".join(new[k:m])
        if kind != "equal" and len(pieces) > 1 and len(pieces[-1][0]) <= _LONGEST_GAP:
            (gap, _), (earlier_was, earlier_now) = pieces.pop(), pieces.pop()
            was, now = earlier_was + gap + was, earlier_now + gap + now
        pieces.append((was, now))
    return pieces
