"""A Chromium that has no network of its own. Our guarded client answers each of its requests."""

import contextlib
import html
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

MOST_REQUESTS = 300
_PART_DEADLINE = 10.0
_QUIET, _LONGEST_SETTLING = 0.6, 8.0
_CUT_OFF = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--proxy-bypass-list=<-loopback>",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    "--js-flags=--max-old-space-size=512",
)
# These describe one connection, or would open another.
_NOT_PASSED_ON = {
    *("host", "user-agent", "accept-encoding", "connection", "keep-alive", "upgrade", "link"),
    *("content-length", "content-encoding", "transfer-encoding", "alt-svc"),
}
_SAVE = """most => {
    const copy = document.documentElement.cloneNode(true);
    copy.querySelectorAll("noscript").forEach(element => element.remove());
    return copy.outerHTML.slice(0, most);
}"""
_SHOWN = re.compile(r"$|text/(html|plain)|image/|application/(xhtml|json)", re.IGNORECASE)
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
class File:
    name: str
    """What the site calls it. Never use it as a path."""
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
    downloads: list[File] | None = None,
) -> Iterator["Tab"]:
    """One tab in a fresh profile. Images, fonts and media are loaded only with `pictures`.

    With `downloads`, files are added to that list, and links to new tabs open in this one.
    Requests to Wikimedia's sites carry the operator's `contact`.
    """
    try:
        from playwright import sync_api
    except ImportError as error:
        raise InputError(
            "This page needs a browser. Install Backtrail again with uv tool install '.[browser]'."
        ) from error
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
    with socket.socket() as dead_proxy, sync_api.sync_playwright() as playwright:
        dead_proxy.bind(("127.0.0.1", 0))  # held and never listening, so nobody else can answer
        flags = [*_CUT_OFF, f"--proxy-server=127.0.0.1:{dead_proxy.getsockname()[1]}"]
        for sandbox in (True, False):  # root, and many containers, cannot have one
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
            tab = Tab(context.new_page(), allow_hosts, resolve, contact, pictures, downloads)
            context.route("**/*", tab.answer)
            yield tab
        except sync_api.TimeoutError as error:
            raise TooSlowError(f"The page took too long to show. {client.UPLOAD_IT}") from error
        except sync_api.Error as error:
            raise OutsideError(f"The browser could not show it. {client.UPLOAD_IT}") from error
        finally:
            chromium.close()


class Tab:
    """Drive `page` as you like, but call `renew` before each step, since limits are per step."""

    def __init__(
        self,
        page: "Page",
        allow_hosts: Collection[str],
        resolve: Resolver,
        contact: str,
        pictures: bool,
        downloads: list[File] | None = None,
    ) -> None:
        self.page, self._downloads = page, downloads
        if downloads is not None:
            page.add_init_script(_IN_THIS_TAB)
            page.on("download", self._keep_made_file)
        self._allow_hosts, self._resolve, self._contact = allow_hosts, resolve, contact
        self._skipped = () if pictures else ("image", "font", "media")
        self.renew()

    def renew(self) -> None:
        self._visit = client.Visit(
            self._allow_hosts, self._resolve, time.monotonic() + client.DEADLINE
        )
        self._requests = self._bytes = 0
        self._opening = self._downloaded = False
        self._failure: BacktrailError | None = None

    def open(self, url: str) -> None:
        from playwright.sync_api import Error

        self.renew()
        self._opening = True
        try:
            self.page.goto(str(web_address(url)), wait_until="commit", timeout=self._left())
        except Error:
            self._raise_failure()
            if not self._downloaded:
                raise

    def saved(self) -> client.Fetched:
        """The page as it stands, once its text and its requests have come to rest."""
        last, since, start = None, 0.0, time.monotonic()
        while True:
            self.page.wait_for_load_state("domcontentloaded", timeout=self._left())
            text = self._run("() => '.' + (document.body?.innerText.slice(0, 1e6) ?? '')")
            self._raise_failure()
            now = time.monotonic()
            if (state := (self._requests, text)) != last:
                last, since = state, now
            # Next to no text is most likely a placeholder, so it gets longer to change.
            quiet = _QUIET if len(text) > 20 else 4 * _QUIET
            if now - since > quiet or now - start > _LONGEST_SETTLING:
                break
            self.page.wait_for_timeout(100)
        # The byte order mark overrules any <meta> that still names the page's first encoding.
        content = f"\ufeff<!DOCTYPE html>{self._run(_SAVE)}".encode(errors="replace")
        if len(content) > transfer.MOST_BYTES:
            raise _too_much()
        return client.Fetched(content, self.page.url, "text/html; charset=utf-8")

    def answer(self, route: "Route") -> None:
        from playwright.sync_api import Error

        with contextlib.suppress(Error):  # the frame may be gone, or be a pop-up
            request, top = route.request, False
            try:
                top = request.is_navigation_request() and request.frame == self.page.main_frame
                if request.resource_type not in self._skipped and request.frame.page == self.page:
                    reply = self._fetch(request, top)
                    headers = {
                        name: ("\n" if name == "set-cookie" else ", ").join(
                            reply.headers.get_list(name)
                        )
                        for name in reply.headers.keys() - _NOT_PASSED_ON
                    }
                    route.fulfill(status=reply.status, headers=headers, body=reply.content)
                    return
            except (BacktrailError, Error) as error:
                if top and isinstance(error, BacktrailError):
                    self._failure = error
                    if self._downloads is not None:
                        route.fulfill(status=204)  # which leaves the last page on show
                        return
            route.abort()

    def _fetch(self, request: "Request", top: bool) -> transfer.Reply:
        self._requests += 1
        self._keep_within_limits()
        # A public page must not read the private hosts that the team allowed for itself.
        trusted = (top and self._opening) or self._is_allowed(request.frame)
        self._opening &= not top
        visit = replace(self._visit, allow_hosts=self._allow_hosts if trusted else ())
        if not top:
            visit.deadline = min(visit.deadline, time.monotonic() + _PART_DEADLINE)
        headers = {k: v for k, v in request.all_headers().items() if k not in _NOT_PASSED_ON}
        body = request.post_data_buffer or b""
        ask = transfer.Ask(request.method, headers, body, contact=self._contact)
        url, navigation = web_address(request.url), request.is_navigation_request()
        final, reply = visit.follow(url, obey_robots=navigation, ask=ask)
        self._bytes += len(reply.content)
        self._keep_within_limits()
        if top:
            client.require_success(final, reply)
        if top and self._downloads is not None and (file := _as_file(final, reply)):
            self._downloads.append(file)
            self._downloaded = True
            return transfer.Reply(204, httpx.Headers(), b"")
        if navigation and final != url:
            # Chromium would follow a real redirect by itself, into the dead proxy.
            onward = f'<meta http-equiv="refresh" content="0;url={html.escape(str(final))}">'
            self._opening |= top and trusted
            return transfer.Reply(
                200, httpx.Headers({"content-type": "text/html"}), onward.encode()
            )
        if 300 <= reply.status < 400:
            raise OutsideError(f"{final} redirects to nowhere.")
        return reply

    def _keep_made_file(self, download: "Download") -> None:
        """One that a script made in the page."""
        if self._downloads is None or download.failure():
            return
        if (path := download.path()).stat().st_size <= transfer.MOST_BYTES:
            file = File(download.suggested_filename, path.read_bytes(), self.page.url)
            self._downloads.append(file)

    def _keep_within_limits(self) -> None:
        if self._requests > MOST_REQUESTS or self._bytes > transfer.MOST_BYTES:
            self._failure = _too_much()
            raise self._failure

    def _is_allowed(self, frame: "Frame") -> bool:
        while not frame.url.startswith("http") and frame.parent_frame:
            frame = frame.parent_frame
        return frame.url.startswith("http") and is_allowed(
            web_address(frame.url), self._allow_hosts
        )

    def _run(self, script: str) -> str:
        # Unlike `evaluate`, this gives up on a page whose script never ends.
        found = self.page.wait_for_function(
            script, arg=transfer.MOST_BYTES, timeout=self._left(), polling=100
        )
        return str(found.json_value())

    def _left(self) -> float:
        return max(1.0, 1000 * (self._visit.deadline - time.monotonic()))

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure


def _as_file(url: httpx.URL, reply: transfer.Reply) -> File | None:
    kind = reply.headers.get("Content-Type", "")
    if _SHOWN.match(kind) and reply.disposition.get_content_disposition() != "attachment":
        return None
    return File(reply.file_name(url) or "file", reply.content, str(url), kind)


def _too_much() -> InputError:
    return InputError(
        f"The page takes more than {MOST_REQUESTS} requests or {transfer.MOST_BYTES / 1e6:g} MB. "
        + client.UPLOAD_IT
    )
