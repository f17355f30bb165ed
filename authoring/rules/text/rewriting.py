"""This module rewrites a text by patterns, and traces a span of the result back to the original."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

Span = tuple[int, int]
Replacement = str | Callable[[re.Match[str]], str]
Rewrites = tuple[tuple[re.Pattern[str], Replacement], ...]
"""Patterns with their replacements, which are applied in order."""


class _Edit(NamedTuple):
    """One replacement, with its offsets after and before it was made."""

    start: int
    end: int
    old_start: int
    old_end: int


def rewrites(*rules: tuple[str, Replacement]) -> Rewrites:
    """Compile the patterns of a series of rewrites."""
    return tuple((re.compile(pattern), replacement) for pattern, replacement in rules)


def rewrite(text: str, rules: Rewrites) -> str:
    """Apply each rewrite to the text in turn."""
    for pattern, replacement in rules:
        text = pattern.sub(replacement, text)
    return text


def original_spans(text: str, rules: Rewrites, spans: Sequence[Span]) -> list[Span]:
    """Return the span of `text` that each span of `rewrite(text, rules)` came from."""
    steps = []
    for pattern, replacement in rules:
        if edits := _edits(text, pattern, replacement):
            steps.append(edits)
            text = pattern.sub(replacement, text)
    for edits in reversed(steps):
        spans = [(_old_start(edits, start), _old_end(edits, end)) for start, end in spans]
    return list(spans)


def _edits(text: str, pattern: re.Pattern[str], replacement: Replacement) -> list[_Edit]:
    edits, shift = [], 0
    for found in pattern.finditer(text):
        if isinstance(replacement, str):  # Expanding is slow, and few replacements need it.
            new = found.expand(replacement) if "\\" in replacement else replacement
        else:
            new = replacement(found)
        old_start, old_end = found.span()
        start = old_start + shift
        end = start + len(new)
        if (inside := found[0].find(new)) > 0:
            # Only a wrapper was removed, so what it held keeps its own offsets.
            edits.append(_Edit(start, start, old_start, old_start + inside))
            edits.append(_Edit(end, end, old_start + inside + len(new), old_end))
        elif new != found[0]:
            edits.append(_Edit(start, end, old_start, old_end))
        shift = end - old_end
    return edits


def _old_start(edits: list[_Edit], offset: int) -> int:
    if not (count := bisect_right(edits, offset, key=lambda edit: edit.start)):
        return offset
    edit = edits[count - 1]
    return edit.old_start if offset < edit.end else edit.old_end + offset - edit.end


def _old_end(edits: list[_Edit], offset: int) -> int:
    if not (count := bisect_left(edits, offset, key=lambda edit: edit.start)):
        return offset
    edit = edits[count - 1]
    return edit.old_end + max(offset - edit.end, 0)
