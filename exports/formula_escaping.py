"""Escaping the cells of a CSV, so that a spreadsheet does not run them as formulas."""

import re

_LOOKS_LIKE_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]|'*[\t\r\n]")


def escape_formula(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet could take for a formula."""
    return f"'{text}" if _LOOKS_LIKE_FORMULA.match(text) else text


def unescape_formula(text: str) -> str:
    """Undo `escape_formula`. Use this only on files that Backtrail wrote."""
    return text[1:] if text.startswith("'") and _LOOKS_LIKE_FORMULA.match(text) else text
