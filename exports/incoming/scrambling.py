"""Telling whether a published set is scrambled, and in whose way."""

import base64
import re
from collections.abc import Callable, Sequence
from contextlib import suppress

from exports import browsecomp

Unscrambler = Callable[[str, str], str]
"""A function from a text and its canary to the plain text. It may raise ValueError."""

_BASE64 = re.compile(r"(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\x7f]")


def looks_scrambled(text: object) -> bool:
    """Tell whether a cell looks like base64, as a scrambled question does."""
    return isinstance(text, str) and len(text) >= 8 and bool(_BASE64.fullmatch(text.strip()))


def unscramble_xbench(text: str, canary: str) -> str:
    """Undo xbench's scrambling, which is BrowseComp's with the canary itself as the key."""
    if not canary:
        raise ValueError("there is no canary")
    content = base64.b64decode(text, validate=True)
    plain = browsecomp.xor_with_key(content, canary.encode()).decode()
    # Any ASCII key turns ASCII into ASCII, so a wrong one shows only by its control characters.
    if _CONTROL.search(plain):
        raise ValueError("the canary does not fit")
    return plain


def find_unscrambler(samples: Sequence[tuple[str, str]]) -> Unscrambler | None:
    """Return the way that unscrambles most of these texts with their canaries, if any does one."""

    def successes(unscramble: Unscrambler) -> int:
        count = 0
        for text, canary in samples:
            with suppress(ValueError):
                count += bool(unscramble(text.strip(), canary))
        return count

    ways: tuple[Unscrambler, ...] = (browsecomp.unscramble, unscramble_xbench)
    best = max(ways, key=successes)
    return best if successes(best) else None
