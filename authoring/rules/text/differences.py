"""This module finds the words in which two versions of a text differ."""

import re
from difflib import SequenceMatcher

from authoring.rules.text.rewriting import Span


def changed_spans(before: str, after: str) -> tuple[list[Span], list[Span]]:
    """Return the character ranges that were removed from `before` and added to `after`."""
    old, new = (list(re.finditer(r"[a-zA-Z0-9]+|\S", text)) for text in (before, after))
    matcher = SequenceMatcher(None, [m[0] for m in old], [m[0] for m in new], autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    return (
        [(old[i].start(), old[j - 1].end()) for _, i, j, _, _ in edits if i < j],
        [(new[i].start(), new[j - 1].end()) for _, _, _, i, j in edits if i < j],
    )
