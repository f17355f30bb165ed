"""This module runs a Chromium with no network of its own.

Our guarded client answers its requests.
"""

import contextlib
import html
import math
import re
import shutil
import socket
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import httpx

from authoring.errors import BacktrailError, InputError, OutsideError, TooSlowError
from authoring.outside.fetch import client, transfer
from authoring.outside.fetch.guard import Resolver, is_allowed, system_resolver, web_address

if TYPE_CHECKING:
    from playwright.sync_api import Download, Frame, Page, Request, Route

MAX_REQUESTS = 300
_SUBRESOURCE_DEADLINE = 10.0
_QUIET_SECONDS, _LONGEST_SETTLING = 0.6, 8.0
_ISOLATION_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--js-flags=--max-old-space-size=512",
)
# These headers describe one connection, or would open another.
_NOT_PASSED_ON = {
    *("host", "user-agent", "accept-encoding", "connection", "keep-alive", "upgrade", "link"),
    *("content-length", "content-encoding", "transfer-encoding", "alt-svc"),
}
_SERIALISE_PAGE = """limit => {
    const copy = document.documentElement.cloneNode(true);
    copy.querySelectorAll("noscript").forEach(element => element.remove());
    return copy.outerHTML.slice(0, limit);
}"""
_DISPLAYED_TYPES = re.compile(r"$|text/(html|plain)|image/|application/(xhtml|json)", re.IGNORECASE)
# There is one tab, and Chromium would fetch a link marked `download` without asking us.
_IN_THIS_TAB = """
window.open = url => { if (url) location.href = url; return window; };
addEventListener("submit", event => { event.target.target = "_self"; }, true);
addEventListener("click", event => {
    const link = event.target.closest?.("a[href]");
    if (link?.target === "_blank") link.target = "_self";
    if (link?.protocol?.startsWith("http")) link.removeAttribute("download");
}, true);
"""


@dataclass(frozen=True)
class DownloadedFile:
    """A file that a page offered for download."""

    name: str
    """The file name that the site gave. It is untrusted, so never use it as a path."""
    content: bytes
    url: str
    media_type: str = ""


@contextlib.contextmanager
def guarded_browser(
    allow_hosts: Collection[str],
    resolve: Resolver = system_resolver,
    *,
    contact: str = "",
    pictures: bool = False,
    downloads: list[DownloadedFile] | None = None,
    deadline: float = math.inf,
) -> Iterator["Tab"]:
    """Open one tab in a fresh profile. Images, fonts and media load only with `pictures`.

    With `downloads`, files are added to that list, and links to new tabs open in this one. Requests
    to Wikimedia's sites carry the operator's `contact`. No step goes on after `deadline`, which is
    a time of `time.monotonic`.
    """
    try:
        from playwright import sync_api
    except ImportError as error:
        raise InputError(
            "This page needs a browser. Install Backtrail again with uv tool install '.[browser]'."
        ) from error
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
    with socket.socket() as dead_proxy, sync_api.sync_playwright() as playwright:
        dead_proxy.bind(("127.0.0.1", 0))  # The port is held but never listens, so nothing answers.
        flags = [*_ISOLATION_FLAGS, f"--proxy-server=127.0.0.1:{dead_proxy.getsockname()[1]}"]
        for sandbox in (True, False):  # Root, and many containers, cannot have a sandbox.
            with contextlib.suppress(sync_api.Error):
                chromium = playwright.chromium.launch(
                    executable_path=path, args=flags, chromium_sandbox=sandbox
                )
                break
        else:
            raise InputError("This page needs a browser, and none starts. Put chromium on PATH.")
        try:
            context = chromium.new_context(
                service_workers="block", accept_downloads=downloads is not None, bypass_csp=True
            )
            tab = Tab(
                context.new_page(), allow_hosts, resolve, contact, pictures, downloads, deadline
            )
            context.route("**/*", tab.answer)
            yield tab
        except sync_api.TimeoutError as error:
            raise TooSlowError(f"The page took too long to show. {client.UPLOAD_ADVICE}") from error
        except sync_api.Error as error:
            raise OutsideError(f"The browser could not show it. {client.UPLOAD_ADVICE}") from error
        finally:
            chromium.close()


class Tab:
    """A browser tab whose requests all go through the fetch guard.

    Callers may drive `page` directly, but must call `renew` before each step, since limits are per
    step.
    """

    def __init__(
        self,
        page: "Page",
        allow_hosts: Collection[str],
        resolve: Resolver,
        contact: str,
        pictures: bool,
        downloads: list[DownloadedFile] | None = None,
        deadline: float = math.inf,
    ) -> None:
        self.page, self._downloads, self._deadline = page, downloads, deadline
        if downloads is not None:
            page.add_init_script(_IN_THIS_TAB)
            page.on("download", self._keep_generated_file)
        self._allow_hosts, self._resolve, self._contact = allow_hosts, resolve, contact
        self._skipped = () if pictures else ("image", "font", "media")
        self.renew()

    def renew(self) -> None:
        """Start a new step, with a fresh deadline and fresh limits on requests and bytes."""
        deadline = min(self._deadline, time.monotonic() + client.DEADLINE)
        self._visit = client.Visit(self._allow_hosts, self._resolve, deadline)
        self._requests = self._bytes = 0
        self._opening = self._downloaded = False
        self._failure: BacktrailError | None = None

    def open(self, url: str) -> None:
        """Start a new step, and go to an address. The address may also be a download."""
        from playwright.sync_api import Error

        self.renew()
        self._opening = True
        try:
            self.page.goto(
                str(web_address(url)), wait_until="commit", timeout=self._milliseconds_left()
            )
        except Error:
            self._raise_failure()
            if not self._downloaded:
                raise

    def saved(self) -> client.Fetched:
        """Return the page's current HTML, once its text and its requests have stopped changing."""
        last, since, start = None, 0.0, time.monotonic()
        while True:
            self.page.wait_for_load_state("domcontentloaded", timeout=self._milliseconds_left())
            text = self._run_script("() => '.' + (document.body?.innerText.slice(0, 1e6) ?? '')")
            self._raise_failure()
            now = time.monotonic()
            if (state := (self._requests, text)) != last:
                last, since = state, now
            # Next to no text is most likely a placeholder, so it gets longer to change.
            quiet = _QUIET_SECONDS if len(text) > 20 else 4 * _QUIET_SECONDS
            if now - since > quiet or now - start > _LONGEST_SETTLING:
                break
            self.page.wait_for_timeout(100)
        # The byte order mark overrules any <meta> that still names the page's first encoding.
        content = f"\ufeff<!DOCTYPE html>{self._run_script(_SERIALISE_PAGE)}".encode(
            errors="replace"
        )
        if len(content) > transfer.MAX_BYTES:
            raise _page_too_large()
        return client.Fetched(content, self.page.url, "text/html; charset=utf-8")

    def answer(self, route: "Route") -> None:
        """Answer one of Chromium's requests through the guarded client, or abort it."""
        from playwright.sync_api import Error

        with contextlib.suppress(Error):  # The frame may be gone, or be a pop-up.
            request, is_main_page = route.request, False
            try:
                is_main_page = (
                    request.is_navigation_request() and request.frame == self.page.main_frame
                )
                if request.resource_type not in self._skipped and request.frame.page == self.page:
                    reply = self._fetch(request, is_main_page)
                    headers = {
                        name: ("\n" if name == "set-cookie" else ", ").join(
                            reply.headers.get_list(name)
                        )
                        for name in reply.headers.keys() - _NOT_PASSED_ON
                    }
                    route.fulfill(status=reply.status, headers=headers, body=reply.content)
                    return
            except (BacktrailError, Error) as error:
                if is_main_page and isinstance(error, BacktrailError):
                    self._failure = error
                    if self._downloads is not None:
                        route.fulfill(status=204)  # This leaves the last page on show.
                        return
            route.abort()

    def _fetch(self, request: "Request", is_main_page: bool) -> transfer.FetchReply:
        """Fetch what Chromium asked for. `is_main_page` means that it navigates the main frame."""
        self._requests += 1
        self._keep_within_limits()
        # A public page must not read the private hosts that the team allowed for itself.
        trusted = (is_main_page and self._opening) or self._is_allowed(request.frame)
        self._opening &= not is_main_page
        visit = replace(self._visit, allow_hosts=self._allow_hosts if trusted else ())
        if not is_main_page:
            visit.deadline = min(visit.deadline, time.monotonic() + _SUBRESOURCE_DEADLINE)
        headers = {k: v for k, v in request.all_headers().items() if k not in _NOT_PASSED_ON}
        body = request.post_data_buffer or b""
        ask = transfer.FetchRequest(request.method, headers, body, contact=self._contact)
        url, navigation = web_address(request.url), request.is_navigation_request()
        final, reply = visit.follow(url, obey_robots=navigation, ask=ask)
        self._bytes += len(reply.content)
        self._keep_within_limits()
        if is_main_page:
            client.require_success(final, reply)
        if is_main_page and self._downloads is not None and (file := _as_file(final, reply)):
            self._downloads.append(file)
            self._downloaded = True
            return transfer.FetchReply(204, httpx.Headers(), b"")
        if navigation and final != url:
            # Chromium would follow a real redirect by itself, into the dead proxy.
            onward = f'<meta http-equiv="refresh" content="0;url={html.escape(str(final))}">'
            self._opening |= is_main_page and trusted
            return transfer.FetchReply(
                200, httpx.Headers({"content-type": "text/html"}), onward.encode()
            )
        if 300 <= reply.status < 400:
            raise OutsideError(f"{final} redirects to nowhere.")
        return reply

    def _keep_generated_file(self, download: "Download") -> None:
        """Keep a download that a script made inside the page, unless it is too large."""
        if self._downloads is None or download.failure():
            return
        if (path := download.path()).stat().st_size <= transfer.MAX_BYTES:
            file = DownloadedFile(download.suggested_filename, path.read_bytes(), self.page.url)
            self._downloads.append(file)

    def _keep_within_limits(self) -> None:
        if self._requests > MAX_REQUESTS or self._bytes > transfer.MAX_BYTES:
            self._failure = _page_too_large()
            raise self._failure

    def _is_allowed(self, frame: "Frame") -> bool:
        """Tell whether a frame, or its nearest parent with an address, is on an allowed host."""
        while not frame.url.startswith("http") and frame.parent_frame:
            frame = frame.parent_frame
        return frame.url.startswith("http") and is_allowed(
            web_address(frame.url), self._allow_hosts
        )

    def _run_script(self, script: str) -> str:
        # Unlike `evaluate`, this gives up on a page whose script never ends.
        found = self.page.wait_for_function(
            script, arg=transfer.MAX_BYTES, timeout=self._milliseconds_left(), polling=100
        )
        return str(found.json_value())

    def _milliseconds_left(self) -> float:
        """Return the milliseconds until the step's deadline, and at least one."""
        return max(1.0, 1000 * (self._visit.deadline - time.monotonic()))

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure


def _as_file(url: httpx.URL, reply: transfer.FetchReply) -> DownloadedFile | None:
    """Return the reply as a downloaded file, or None if a browser would display it."""
    kind = reply.headers.get("Content-Type", "")
    if _DISPLAYED_TYPES.match(kind) and reply.disposition.get_content_disposition() != "attachment":
        return None
    return DownloadedFile(reply.file_name(url) or "file", reply.content, str(url), kind)


def _page_too_large() -> InputError:
    return InputError(
        f"The page takes more than {MAX_REQUESTS} requests or {transfer.MAX_BYTES / 1e6:g} MB. "
        + client.UPLOAD_ADVICE
    )
