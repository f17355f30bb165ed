"""Finding what has the form of a canary."""

import re

_MARK = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)


def marks_in(text: str) -> set[str]:
    return {mark.lower() for mark in _MARK.findall(text)} if "-" in text else set()
