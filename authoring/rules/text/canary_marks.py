"""This module finds possible canaries: the UUIDs that mark a release's files, to trace copies."""

import re

_MARK = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def marks_in(text: str) -> set[str]:
    """Return every UUID in the text, in lower case."""
    return {mark.lower() for mark in _MARK.findall(text)} if "-" in text else set()
