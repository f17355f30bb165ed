"""Decides whether an address that the co-author asks for could carry the question to a stranger."""

from urllib.parse import urlsplit

from authoring.rules.text.addresses import host_of

_TRUSTED_SITES = ("wikipedia.org", "wikisource.org", "wikidata.org")


def may_carry_secrets(address: str, shown: str, *, is_listed: bool) -> bool:
    """Tell whether the co-author made this address up, so that a page could have ordered it to.

    `shown` is all the text that it was given. An address that stands there whole is safe, because
    whoever wrote it knew nothing of the question. So is a plain page of Wikimedia's, or of a host
    that the team `is_listed` as its own, unless the text has sent the co-author to that host.
    """
    if address in shown:
        return False
    host = host_of(address)
    if is_listed:
        return bool(urlsplit(address).query) or host in shown.lower()
    return not any(f".{host}".endswith(f".{site}") for site in _TRUSTED_SITES)
