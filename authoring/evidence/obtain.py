"""Gets the content at a web address, by fetching it, rendering it or asking the web archive."""

import contextlib
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from authoring.errors import InputError, NotFoundError, OutsideError
from authoring.evidence import pages
from authoring.evidence.publishers import has_public_name
from authoring.outside.fetch import browser, guard
from authoring.outside.fetch.client import UPLOAD_ADVICE, Fetched, fetch
from authoring.outside.fetch.guard import Resolver, system_resolver
from authoring.outside.wayback import Wayback
from authoring.reading.formats import HTML
from authoring.reading.read import read
from authoring.rules.text.addresses import without_tracking
from authoring.settings import Settings
from schemas.sources import Access, Reading, Via


@dataclass(frozen=True)
class Obtained:
    """The content found at an address, its extracted text, and how it was got."""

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
    """Get and read the content at an address.

    With `render`, a web page is opened in a browser even if it seems not to need one. With
    `fallback`, a dead page is taken from the archive. With `listen`, speech is transcribed if there
    are no subtitles.

    Raises NotFoundError if the page is dead, another InputError if it was refused, and OutsideError
    if the site or the archive could not be asked.
    """
    url = url.strip()
    speech = settings.speech.model if listen else ""
    try:
        return _from_site(settings, url, render, resolve, speech)
    except NotFoundError as dead:
        archive = Wayback(settings.fetch.archive_url, resolve)
        if not fallback or not archive.base or (archive.is_public and _is_private(settings, url)):
            raise
        try:
            for copy in archive.copies(without_tracking(url)):
                obtained = _read(copy, "archive", speech)
                original = copy.final_url.partition("id_/")[2]
                if not pages.refusal(
                    obtained.reading, original, url
                ) and not pages.needs_javascript(obtained.content, obtained.reading):
                    return obtained
        except OutsideError as error:
            raise OutsideError(f"{dead} The archive could not be asked: {error}") from error
        raise NotFoundError(f"{dead} The archive has no usable copy.") from dead


def ask_archive(settings: Settings, url: str, *, resolve: Resolver = system_resolver) -> str:
    """Have the web archive save a page for anybody to see, and return the address of the copy."""
    archive = Wayback(settings.fetch.archive_url, resolve)
    if not archive.base:
        raise InputError("The archive is turned off. Set archive_url under [fetch].")
    if archive.is_public:
        if _is_private(settings, url):
            raise InputError(f"{url} is private, so it is not sent to the public archive.")
        guard.checked_addresses(guard.web_address(url), (), resolve)
    return archive.save(without_tracking(str(guard.web_address(url))))


def _from_site(
    settings: Settings, url: str, render: bool, resolve: Resolver, speech: str
) -> Obtained:
    """Fetch a page from its own site, and render it in a browser if that is asked for or needed."""
    allow_hosts = settings.fetch.allow_hosts
    fetched = fetch(url, allow_hosts=allow_hosts, contact=settings.contact, resolve=resolve)
    obtained = _read(fetched, "fetch", speech)
    # This comes before rendering: a block page is the site's refusal, which is not worked around.
    if refusal := pages.refusal(obtained.reading, obtained.final_url, url):
        raise refusal
    if obtained.reading.format != HTML or not (
        render or pages.needs_javascript(obtained.content, obtained.reading)
    ):
        return obtained
    # Redirects drop the fragment, by which a script may choose what to show.
    fragment = "" if "#" in obtained.final_url else "".join(url.partition("#")[1:])
    with browser.guarded_browser(allow_hosts, resolve, contact=settings.contact) as tab:
        tab.open(obtained.final_url + fragment)
        obtained = _read(tab.saved(), "browser")
    if refusal := pages.refusal(obtained.reading, obtained.final_url, url):
        raise refusal
    if not obtained.reading.passages:
        raise InputError(f"{url} shows no text, even in a browser. {UPLOAD_ADVICE}")
    return obtained


def _read(fetched: Fetched, via: Via, speech: str = "") -> Obtained:
    name = unquote(urlsplit(fetched.final_url).path.rpartition("/")[2])
    reading = read(fetched.content, name=name, media_type=fetched.media_type, speech=speech)
    access = pages.access_of(fetched.final_url, reading)
    return Obtained(fetched.content, fetched.final_url, reading, via, access)


def _is_private(settings: Settings, url: str) -> bool:
    """Return whether an address is internal, and so must not be sent to the public archive."""
    address = guard.web_address(url)
    if guard.is_allowed(address, settings.fetch.allow_hosts):
        return True
    with contextlib.suppress(ValueError):
        return not guard.is_public(address.host)
    return not has_public_name(url)
