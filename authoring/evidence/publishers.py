"""Works out who publishes a page from its address alone, without fetching anything."""

import contextlib
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from authoring.errors import InputError
from authoring.rules.text.addresses import host_of, split_address, unwrap_address
from schemas.sources import UNKNOWN_ORIGIN, WIKIMEDIA

if TYPE_CHECKING:
    from tldextract import TLDExtract

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def publisher_of(url: str) -> str:
    """Return the name of an address's publisher, which is usually its registered domain."""
    return _publisher_and_reason(url)[0]


def explain_publisher(url: str) -> str:
    """Return one sentence that says why an address is assigned to its publisher."""
    return _publisher_and_reason(url)[1]


def group_by_publisher(urls: Iterable[str]) -> dict[str, list[str]]:
    """Group web addresses by their publisher, keeping the order in which they were given."""
    groups: dict[str, list[str]] = {}
    for url in urls:
        if split_address(url).scheme not in ("http", "https") or not re.fullmatch(
            r"[\w.:-]+", host_of(url)
        ):
            raise InputError(f"{url!r} is not a web address. Give one that starts with https://.")
        groups.setdefault(publisher_of(url), []).append(url)
    return groups


def has_public_name(url: str) -> bool:
    """Return whether a URL has a public domain name, unlike an IP address or `wiki.internal`."""
    host = host_of(url)
    domain = _domain_splitter()(host).top_domain_under_public_suffix
    return bool(domain) and not host.endswith((".arpa", ".onion"))


def _publisher_and_reason(url: str) -> tuple[str, str]:
    """Return a URL's publisher and a sentence that explains it, looking past any wrapper."""
    if not host_of(url):
        return "own files", "It has no web address, so it counts among your own files."
    if (inner := unwrap_address(url)) is None:
        return UNKNOWN_ORIGIN, (
            f"This {host_of(url)} address does not say whose page it leads to, "
            "so it never counts as independent."
        )
    host = host_of(inner)
    name, why = _owner(host, unquote(split_address(inner).path).lower())
    if host != host_of(url):
        return name, f"{host_of(url)} only passes on a page of {host}, and {why}."
    return name, f"{why}."


def _owner(host: str, path: str) -> tuple[str, str]:
    """Return the publisher of a host and path, and a clause that explains it."""
    with contextlib.suppress(UnicodeError):
        host = host.encode("idna").decode("idna")  # one spelling for international names
    if _matching_domain(host, _LISTS["wikimedia"].split()):
        return WIKIMEDIA, f"{host} belongs to Wikimedia, whose projects count as one publisher"
    if _matching_domain(host, _LISTS["mirrors"].split()):
        return WIKIMEDIA, f"{host} draws on Wikipedia or Wikidata, so it counts as Wikimedia"
    site = _LISTS["aliases"].get(_matching_domain(host, _LISTS["aliases"]), host)
    site = re.sub(r"\.blogspot\.(?:com?\.)?[a-z]{2}$", ".blogspot.com", site)
    site = re.sub(r"\.files\.wordpress\.com$", ".wordpress.com", site)
    parts = _domain_splitter()(site)
    # IP addresses, localhost and reserved names have no public suffix. Each is its own publisher.
    name = parts.top_domain_under_public_suffix or site
    shared, author = _matching_domain(site, _LISTS["paths"]), ""
    if site == "open.substack.com" and (found := re.match("/pub/([^/]+)", path)):
        name = f"{found[1]}.substack.com"
    elif parts.domain and parts.suffix in ("github.io", "gitlab.io", "medium.com"):
        shared, author = parts.suffix.replace(".io", ".com"), parts.domain
    elif site.removeprefix("www.").removeprefix("m.") == shared and (
        found := re.match(_LISTS["paths"][shared], path)
    ):
        if shared == "substack.com":
            name = f"{found[1]}.substack.com"
        else:
            author = found[1]
    if author:
        name = f"{shared}/{author}"
    if (
        author
        or parts.is_private
        or _matching_domain(name, _LISTS["subdomains"].split()) not in ("", name)
    ):
        return name, f"{name} is one author on a shared host, where each author counts apart"
    return name, f"all pages of {name} count as one publisher"


def _matching_domain(host: str, names: Iterable[str]) -> str:
    """Return the first of these domains that is the host or a parent of it, or else ""."""
    return next((name for name in names if f".{host}".endswith(f".{name}")), "")


@cache
def _domain_splitter() -> "TLDExtract":
    from tldextract import TLDExtract

    # With no addresses and no cache it uses its bundled list, and downloads nothing.
    return TLDExtract(
        suffix_list_urls=(),
        cache_dir=None,
        include_psl_private_domains=True,
        extra_suffixes=_LISTS["subdomains"].split(),
    )
