"""Text in a CSV that a spreadsheet must not take for a formula."""

import re

_RISKY = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r\n]")


def guard(text: str) -> str:
    return f"'{text}" if _RISKY.match(text) else text


def unguard(text: str) -> str:
    """Undo `guard`. Only for files that Backtrail wrote."""
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
