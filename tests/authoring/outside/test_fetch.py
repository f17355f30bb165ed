"""Every name resolves to loopback, so that even a broken guard could reach nothing else."""

import contextlib
import gzip
import socket
import threading
import time
from email.utils import formatdate

import pytest

from authoring.errors import InputError, OutsideError, TooSlowError
from authoring.outside import politeness
from authoring.outside.fetch import client, transfer
from authoring.outside.fetch.guard import checked_addresses, is_public, web_address
from tests.servers.web import Response, free_port

GZIP = {"Content-Encoding": "gzip"}


def fetch(url, allow_hosts=("localhost",), resolve=lambda _: ["127.0.0.1"]):
    return client.fetch(url, allow_hosts=allow_hosts, resolve=resolve)


def redirect(location):
    return Response(status=302, headers={"Location": location})


@pytest.fixture
def seen():
    return []


@pytest.fixture
def site(serve, seen, monkeypatch):
    """Serve a table of paths. A list gives its replies in turn."""
    monkeypatch.setattr(politeness, "_site_paused_until", {})

    def start(pages):
        def handler(request):
            seen.append(request)
            page = pages.get(request.path, Response(status=404))
            return page.pop(0) if isinstance(page, list) else page

        return serve(handler).replace("127.0.0.1", "localhost")

    return start


def test_a_page_comes_unpacked_with_its_final_address_and_type(site, seen):
    headers = {**GZIP, "Content-Type": "text/html; charset=gbk"}
    url = site({"/old": redirect("new"), "/new": Response(gzip.compress(b"Tay"), 200, headers)})
    assert fetch(f"{url}/old") == client.Fetched(b"Tay", f"{url}/new", "text/html; charset=gbk")
    assert [request.path for request in seen] == ["/robots.txt", "/old", "/new"]
    assert seen[-1].headers["Host"] == url.removeprefix("http://")
    assert seen[-1].headers["User-Agent"].startswith("Backtrail/")


@pytest.mark.parametrize(
    ("host", "told"), [("en.wikipedia.org", True), ("wikipedia.org.test", False)]
)
def test_only_wikimedia_is_told_the_contact(site, seen, host, told):
    url = site({"/": Response("Tay")}).replace("localhost", host)
    client.fetch(url, allow_hosts=[host], contact="ada@a.test", resolve=lambda _: ["127.0.0.1"])
    assert ["(ada@a.test)" in request.headers["User-Agent"] for request in seen] == [told] * 2


def test_backtrails_own_pages_are_no_source(site):
    with pytest.raises(InputError, match="Backtrail itself"):
        fetch(site({"/": Response("Tay", headers={"X-Backtrail": "1"})}))


def test_the_connection_goes_to_the_checked_addresses_alone(site, monkeypatch):
    url = site({"/": Response("Tay")})
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{free_port()}")
    assert fetch(url, resolve=lambda _: ["::1", "127.0.0.1"]).content == b"Tay"
    with pytest.raises(OutsideError, match="No whole answer"):
        fetch(url, resolve=lambda _: ["::1"])


def test_a_private_host_is_not_asked_unless_it_is_allowed(site, seen):
    url = site({"/": Response("Tay")})
    for allow_hosts in ((), ("host",), ("localhost:1",)):
        with pytest.raises(InputError, match=r"not a public address.*allow_hosts"):
            fetch(url, allow_hosts)
    assert seen == []
    assert fetch(url, [url.removeprefix("http://").upper()]).content == b"Tay"


@pytest.mark.parametrize("path", ["/", "/robots.txt"])
def test_a_redirect_is_checked_too(site, seen, path):
    inner = site({"/secret": Response("Secret")}).replace("localhost", "127.0.0.1")
    with pytest.raises(InputError, match="not a public address"):
        fetch(site({path: redirect(f"{inner}/secret")}))
    assert "/secret" not in [request.path for request in seen]


@pytest.mark.parametrize(
    "url",
    ["", "file:///a", "ftp://localhost/", "http://", "http://a:b@localhost/", "http://[::1", "a\0"],
)
def test_only_plain_web_addresses_are_taken(url):
    with pytest.raises(InputError):
        web_address(url)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.0.0.1", "100.64.0.1", "169.254.0.1", "224.0.0.1", "::1"),
        *("::ffff:127.0.0.1", "::7f00:1", "64:ff9b::7f00:1", "2002:7f00:1::", "fd00::1", "ff0e::1"),
    ],
)
def test_addresses_that_are_not_public(address):
    assert not is_public(address)


def test_a_public_host_needs_a_usual_port_and_no_private_address():
    def check(url, *addresses):  # it connects to nothing
        return checked_addresses(web_address(url), (), lambda _: addresses)

    assert check("https://a.test/", "1.2.3.4", "2a00::1") == ["1.2.3.4", "2a00::1"]
    with pytest.raises(InputError, match="not a public address"):
        check("https://a.test/", "1.2.3.4", "127.0.0.1")
    with pytest.raises(InputError, match="Port 22"):
        check("https://a.test:22/", "1.2.3.4")


def test_an_unknown_host_could_not_be_asked():
    def unknown(host):
        raise socket.gaierror

    with pytest.raises(OutsideError, match="Cannot find"):
        fetch(f"http://localhost:{free_port()}/", resolve=unknown)


def test_robots_txt_is_obeyed_at_every_hop(site):
    rules = Response("User-agent: backtrail\nDisallow: /*.pdf$\n")
    url = site({"/robots.txt": rules, "/": Response("Tay"), "/old": redirect("/a.pdf")})
    assert fetch(url).content == b"Tay"
    with pytest.raises(InputError, match=r"robots\.txt forbids"):
        fetch(f"{url}/old")


@pytest.mark.parametrize(
    ("pages", "error", "message"),
    [
        ({}, InputError, "no page"),
        ({"/": Response(status=403), "/robots.txt": Response(status=403)}, InputError, "HTTP 403"),
        ({"/": redirect("/")}, InputError, "too many"),
        ({"/": redirect("file:///a")}, InputError, "not a web address"),
        ({"/": Response(b"x" * 1001)}, InputError, "larger than"),
        ({"/": Response(gzip.compress(b"x" * 99_999), 200, GZIP)}, InputError, "larger than"),
        ({"/": Response(gzip.compress(b"Tay")[:-9], 200, GZIP)}, OutsideError, "No whole"),
        ({"/": Response("Tay", 200, {"Content-Length": 99})}, OutsideError, "No whole"),
        ({"/": Response(status=503)}, OutsideError, "HTTP 503"),
        ({"/": Response("Tay"), "/robots.txt": Response(status=500)}, OutsideError, "robots"),
        ({"/": Response("Tay"), "/robots.txt": Response(status=429)}, OutsideError, "robots"),
    ],
)
def test_refusals_and_outages_are_told_apart(site, monkeypatch, pages, error, message):
    monkeypatch.setattr(transfer, "MAX_BYTES", 1000)
    with pytest.raises(error, match=message):
        fetch(site(pages))


def test_a_short_pause_is_sat_out(site):
    url = site({"/": [Response("", 429, {"Retry-After": "0.2"}), Response("Tay")]})
    start = time.monotonic()
    assert fetch(url).content == b"Tay"
    assert time.monotonic() - start >= 0.2


@pytest.mark.parametrize("until", [lambda: 3600, lambda: formatdate(time.time() + 3600)])
def test_a_long_pause_holds_for_the_whole_site(site, seen, until):
    url = site({"/": Response("", 503, {"Retry-After": until()})})
    for path in ("/", "/other"):
        with pytest.raises(OutsideError, match=r"Try again in 3,\d+ seconds"):
            fetch(url + path)
    assert len(seen) == 2


@pytest.mark.parametrize(
    ("opening", "drop", "error"),
    [
        (b"X-Slow: ", b"x", TooSlowError),
        (b"\r\n", b"x", TooSlowError),
        (b"\r\n", b"x" * 2000, InputError),
    ],
    ids=["slow headers", "slow body", "large body"],
)
def test_an_endless_reply_is_cut_off(monkeypatch, opening, drop, error):
    def drip():
        with contextlib.suppress(OSError), server.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 200 OK\r\n" + opening)
            for _ in range(200):
                connection.sendall(drop)
                time.sleep(0.05)

    monkeypatch.setattr(client, "DEADLINE", 0.5)
    monkeypatch.setattr(transfer, "MAX_BYTES", 1000)
    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=drip, daemon=True).start()
        start = time.monotonic()
        with pytest.raises(error):
            fetch(f"http://localhost:{server.getsockname()[1]}/")
    assert time.monotonic() - start < 5
