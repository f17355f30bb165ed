"""This module strips tracking, and archive, AMP, translation or redirect wrappers, from URLs."""

import re
from urllib.parse import SplitResult, parse_qsl, unquote, urlsplit

_MAX_WRAPPERS = 8
_GOOGLE = r"google\.(?:com?\.)?[a-z]{2,3}"
_ARCHIVE_TODAY = r"archive\.(?:today|ph|is|li|vn|fo|md)"
# These patterns are matched against the host and path together. A match of the first ends where
# the inner address begins.
_WRAPS_IN_PATH = re.compile(
    r"(?:web\.|wayback\.)?archive\.org/web/(?:[\d*]+(?:[a-z]{2}_)?/)?"
    r"|wayback\.archive-it\.org/\w+/[\d*]+(?:[a-z]{2}_)?/"
    rf"|{_ARCHIVE_TODAY}/(?:(?:[\d.-]{{4,}}|newest|oldest|latest|o/\w+)/|(?=https?:))"
    rf"|(?P<amp>{_GOOGLE}/amp|(?:[^/]+\.)?cdn\.ampproject\.org/[cvi])/(?P<secure>s/)?"
    r"|(?:r\.jina\.ai|12ft\.io)/"
)
_WRAPS_IN_QUERY = re.compile(
    rf"translate\.(?:{_GOOGLE}|googleusercontent\.com|yandex\.\w+)/(?:translate\w*|website)"
    rf"|{_GOOGLE}/url|(?:html\.)?duckduckgo\.com/l/?|(?:lm?\.)?facebook\.com/l\.php"
    r"|youtube\.com/redirect|out\.reddit\.com/.*|[^/]+\.safelinks\.protection\.outlook\.com/?"
)
_HIDES_ITS_TARGET = re.compile(
    rf"(?:{_ARCHIVE_TODAY}|(?:web|wayback)\.archive\.org|perma\.cc|ghostarchive\.org|t\.co"
    r"|webcitation\.org|bit\.ly|tinyurl\.com|goo\.gl|ow\.ly|is\.gd|buff\.ly|lnkd\.in|t\.cn"
    r"|(?:dx\.)?doi\.org|hdl\.handle\.net|vertexaisearch\.cloud\.google\.com|news\.google\.com"
    r"|webcache\.googleusercontent\.com|(?:[^/]+\.)?(?:cdn\.ampproject\.org|translate\.goog))/"
    r"|bing\.com/ck/|baidu\.com/link"
)
_TRACKING = re.compile(
    r"utm_.*|_x_tr_.*|[gw]braid|(?:g|d|fb|y|tw|tt)clid|msclkid|igshid|mc_[ce]id|_g[al]"
    r"|_hsenc|_hsmi|mkt_tok|srsltid|wprov",
    re.IGNORECASE,
)


def split_address(url: str) -> SplitResult:
    """Split an address, which may lack its scheme, into parts. A malformed one has no host."""
    url = re.sub(r"^(https?):/*", r"\1://", url.strip(), flags=re.IGNORECASE)
    try:
        return urlsplit(url if re.match(r"[a-zA-Z][\w+.-]*://", url) else f"http://{url}")
    except ValueError:
        return urlsplit("")


def host_of(url: str) -> str:
    """Return an address's host name without "www.", or "" if it has none."""
    return (split_address(url).hostname or "").rstrip(".").removeprefix("www.")


def unwrap_address(url: str) -> str | None:
    """Return the address inside any wrappers, or None if one hides it, as a link shortener does."""
    for _ in range(_MAX_WRAPPERS):
        parts, host = split_address(url), host_of(url)
        place = host + (parts.path or "/")
        query = f"?{parts.query}" if parts.query else ""
        if found := _WRAPS_IN_PATH.match(place):
            url = place[found.end() :]
            if re.match(r"https?%3a", url, re.IGNORECASE):
                url = unquote(url)
            url = ("https://" if found["secure"] else "") + url + query
            if not re.search("[.:]", host_of(url)) and host_of(url) != "localhost":
                return None
        elif _WRAPS_IN_QUERY.fullmatch(place):
            fields = dict(parse_qsl(parts.query))
            url = next((fields[key] for key in ("url", "u", "uddg", "q") if key in fields), "")
        elif host.endswith(".translate.goog"):
            name = host.removesuffix(".translate.goog")
            name = "-".join(piece.replace("-", ".") for piece in name.split("--"))
            url = without_tracking(f"https://{name}{parts.path}{query}")
        else:
            return parts.geturl() if host and not _HIDES_ITS_TARGET.match(place) else None
    return None


def without_tracking(url: str) -> str:
    """Remove the tracking parameters from an address, and leave the rest exactly as written."""
    address, mark, fragment = url.partition("#")
    base, _, query = address.partition("?")
    youtube = re.fullmatch(r"(?:\w+\.)?youtube\.com|youtu\.be", host_of(url))
    fields = query.split("&")
    kept = [
        field
        for field in fields
        if not _TRACKING.fullmatch(name := field.partition("=")[0])
        and not (youtube and name in ("si", "feature"))
    ]
    if kept == fields:
        return url
    return base + ("?" if kept else "") + "&".join(kept) + mark + fragment
