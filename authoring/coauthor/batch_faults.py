"""Tells a reply that spoils one subject of a batch from an outage, which ends the batch."""

import re
from collections.abc import Iterable

from authoring.errors import OutsideError
from authoring.rules.text.names import find_names, without_overlaps
from schemas.draft import Draft

_UNUSABLE_REPLY = re.compile(
    "was cut off at|gave no last answer|refused to answer|is not graded|was no attempt"
    "|in another script|report on second answers could not be read"
)
"""What is said of a model that did reply. A stored run keeps only the words of its fault."""
_QUOTATION = re.compile("“.*”", re.DOTALL)


def is_unusable_reply(message: str) -> bool:
    """Tell whether a fault lies in one reply. Any that is not recognised is an outage."""
    return bool(_UNUSABLE_REPLY.search(message))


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
