"""HTML's character references."""

import html
import re


def unescape(text: str) -> str:
    """A number too long for any character stays as it is: Python refuses thousands of digits."""
    return html.unescape(re.sub(r"&(?=#[0-9]{20})", "&amp;", text))
