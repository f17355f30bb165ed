"""Words the outage that ends a batch, so that its notice gives nothing of a draft away."""

import re
from collections.abc import Iterable

from authoring.errors import OutsideError
from authoring.rules.text.names import find_names, without_overlaps
from schemas.draft import Draft

_QUOTATION = re.compile("“.*”", re.DOTALL)


def outage(message: str, drafts: Iterable[Draft | None]) -> OutsideError:
    """Return an error that quotes no reply and names no node, so that it exposes nobody."""
    names = {
        name
        for draft in filter(None, drafts)
        for name in (*draft.answers, *(name for node in draft.nodes for name in node.names))
    }
    message = _QUOTATION.sub("…", message)
    for _, start, end in reversed(without_overlaps(find_names(message, names))):
        message = f"{message[:start]}…{message[end:]}"
    return OutsideError(message)
