"""This module decides which addresses may be fetched: public ones, and hosts that a team allows."""

import ipaddress
import re
import socket
from collections.abc import Callable, Collection, Sequence

import httpx

from authoring.errors import InputError, NotFoundError, OutsideError

Resolver = Callable[[str], Sequence[str]]
"""A resolver returns a host's IP addresses, or raises OSError if there are none."""

_USUAL_PORTS = (None, 80, 443, 8080, 8443)
_IPV6_UNICAST = ipaddress.ip_network("2000::/3")
# `is_global` accepts these on some versions of Python: protocol assignments, relays and tunnels
# to IPv4, and Azure's host agent.
_NOT_PUBLIC = tuple(
    ipaddress.ip_network(network)
    for network in ("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2002::/16")
)


def system_resolver(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


def is_public(address: str) -> bool:
    """Tell whether an IP address is on the public internet."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.ipv4_mapped:
            return is_public(str(ip.ipv4_mapped))
        if ip not in _IPV6_UNICAST:
            return False
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _NOT_PUBLIC)


def web_address(text: str, base: httpx.URL | None = None) -> httpx.URL:
    """Parse an http or https address, which may be relative to `base`."""
    try:
        url = base.join(text) if base else httpx.URL(text.strip())
        usable = (
            url.scheme in ("http", "https")
            and re.fullmatch(r"[\w.:-]+", url.raw_host.decode())
            and 0 <= (url.port or 0) < 65536
        )
    except (httpx.InvalidURL, ValueError):
        usable = False
    if not usable:
        raise InputError(f"{text!r} is not a web address. Give one that starts with https://.")
    if url.userinfo:
        raise InputError(f"The address on {url.host} holds a user name or password. Remove it.")
    return url


def is_allowed(url: httpx.URL, allow_hosts: Collection[str]) -> bool:
    """Tell whether `allow_hosts` lists the address, as `host` (any port) or as `host:port`."""
    host = url.raw_host.decode("ascii")
    names = {host, url.host, f"[{host}]"}
    port = url.port or (443 if url.scheme == "https" else 80)
    names |= {f"{name}:{port}" for name in names}
    return any(entry.strip().lower() in names for entry in allow_hosts)


def checked_addresses(url: httpx.URL, allow_hosts: Collection[str], resolve: Resolver) -> list[str]:
    """Resolve a host to its IP addresses, and raise InputError if it may not be fetched.

    Connect only to the addresses that are returned, because a second look-up could give others.
    """
    host, allowed = url.raw_host.decode("ascii"), is_allowed(url, allow_hosts)
    advice = f"If you trust it, add {url.host!r} to allow_hosts under [fetch]."
    try:
        addresses = list(dict.fromkeys(resolve(host)))
    except (OSError, UnicodeError) as error:
        # An allowed host is private, and its name may only be missing from this network.
        if isinstance(error, socket.gaierror) and error.errno == socket.EAI_NONAME and not allowed:
            raise NotFoundError(f"There is no host {url.host}. Check the address.") from error
        raise OutsideError(
            f"Cannot find the host {url.host}. Check the address and the network."
        ) from error
    if not allowed and not all(map(is_public, addresses)):
        raise InputError(f"{url.host} is not a public address. {advice}")
    if not allowed and url.port not in _USUAL_PORTS:
        raise InputError(f"Port {url.port} of {url.host} is not a usual web port. {advice}")
    return addresses
