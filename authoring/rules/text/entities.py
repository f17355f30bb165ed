"""This module decodes HTML's character references, such as `&amp;`."""

import html
import re


def unescape(text: str) -> str:
    """Replace HTML character references by their characters.

    A number too long for any character is left as it is, because Python refuses to convert
    thousands of digits.
    """
    return html.unescape(re.sub(r"&(?=#[0-9]{20})", "&amp;", text))
