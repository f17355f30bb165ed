"""From an address to content that can be evidence: fetched, rendered, or taken from the archive."""

import contextlib
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.evidence import pages
from authoring.evidence.publishers import clean, has_public_name
from authoring.outside.fetch import browser, guard
from authoring.outside.fetch.client import UPLOAD_IT, Fetched, fetch
from authoring.outside.fetch.guard import Resolver, system_resolver
from authoring.outside.wayback import Wayback
from authoring.reading.formats import HTML
from authoring.reading.read import read
from authoring.settings import Settings
from schemas.sources import Access, Reading, Via


@dataclass(frozen=True)
class Obtained:
    content: bytes
    final_url: str
    reading: Reading
    via: Via
    access: Access


def obtain(
    settings: Settings,
    url: str,
    *,
    render: bool = False,
    fallback: bool = True,
    listen: bool = True,
    resolve: Resolver = system_resolver,
) -> Obtained:
    """The content at an address. With `fallback`, a dead page is taken from the archive.

    With `listen`, speech is transcribed where there are no subtitles.

    NotFoundError means that it is dead, any other InputError that it was refused, and OutsideError
    that the site or the archive could not be asked.
    """
    url = url.strip()
    speech = settings.speech.model if listen else ""
    try:
        return _live(settings, url, render, resolve, speech)
    except NotFoundError as dead:
        archive = Wayback(settings.fetch.archive_url, resolve)
        if not fallback or not archive.base or (archive.is_public and _is_private(settings, url)):
            raise
        try:
            for copy in archive.copies(clean(url)):
                got = _read(copy, "archive", speech)
                original = copy.final_url.partition("id_/")[2]
                if not pages.refusal(got.reading, original, url) and not pages.needs_javascript(
                    got.content, got.reading
                ):
                    return got
        except OutsideError as error:
            raise OutsideError(f"{dead} The archive could not be asked: {error}") from error
        raise NotFoundError(f"{dead} The archive has no usable copy.") from dead


def ask_archive(settings: Settings, url: str, *, resolve: Resolver = system_resolver) -> str:
    """Have the archive save a page, for anybody to see. Gives the address of its copy."""
    archive = Wayback(settings.fetch.archive_url, resolve)
    if not archive.base:
        raise InputError("The archive is turned off. Set archive_url under [fetch].")
    if archive.is_public:
        if _is_private(settings, url):
            raise InputError(f"{url} is private, so it is not sent to the public archive.")
        guard.checked_addresses(guard.web_address(url), (), resolve)
    return archive.save(clean(str(guard.web_address(url))))


def _live(settings: Settings, url: str, render: bool, resolve: Resolver, speech: str) -> Obtained:
    allow_hosts = settings.fetch.allow_hosts
    fetched = fetch(url, allow_hosts=allow_hosts, contact=settings.contact, resolve=resolve)
    got = _read(fetched, "fetch", speech)
    # This comes before rendering, since a block page is the site's no, and is not worked around.
    if refusal := pages.refusal(got.reading, got.final_url, url):
        raise refusal
    if got.reading.format != HTML or not (
        render or pages.needs_javascript(got.content, got.reading)
    ):
        return got
    # Redirects drop the fragment, by which a script may choose what to show.
    fragment = "" if "#" in got.final_url else "".join(url.partition("#")[1:])
    with browser.guarded_browser(allow_hosts, resolve, contact=settings.contact) as tab:
        tab.open(got.final_url + fragment)
        got = _read(tab.saved(), "browser")
    if refusal := pages.refusal(got.reading, got.final_url, url):
        raise refusal
    if not got.reading.passages:
        raise InputError(f"{url} shows no text, even in a browser. {UPLOAD_IT}")
    return got


def _read(fetched: Fetched, via: Via, speech: str = "") -> Obtained:
    name = unquote(urlsplit(fetched.final_url).path.rpartition("/")[2])
    reading = read(fetched.content, name=name, media_type=fetched.media_type, speech=speech)
    access = pages.access_of(fetched.final_url, reading)
    return Obtained(fetched.content, fetched.final_url, reading, via, access)


def _is_private(settings: Settings, url: str) -> bool:
    address = guard.web_address(url)
    if guard.is_allowed(address, settings.fetch.allow_hosts):
        return True
    with contextlib.suppress(ValueError):
        return not guard.is_public(address.host)
    return not has_public_name(url)
