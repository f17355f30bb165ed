"""Decides whether an address that the co-author asks for could carry the question to a stranger."""

from urllib.parse import urlsplit


def may_carry_secrets(address: str, shown: str) -> bool:
    """Tell whether the co-author made this address up, in a way that a page could have ordered.

    `shown` is all the text that it was given. An address that stands there whole is safe, because
    whoever wrote it knew nothing of the question. Any other is not, if it has a query or leads to a
    site that the text names.
    """
    if address in shown:
        return False
    parts = urlsplit(address)
    site = ".".join((parts.hostname or "").split(".")[-2:])
    return bool(parts.query or parts.username) or site in shown.lower()
