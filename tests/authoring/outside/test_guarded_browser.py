"""Chromium against loopback servers: 127.0.0.1 is allowed, and 127.0.0.2 is not."""

import select
import shutil
import socket

import pytest

from authoring.errors import InputError, TooSlowError
from authoring.evidence.obtain import obtain
from authoring.outside.fetch import browser, client, guard
from authoring.settings import Settings
from tests.servers.web import Response

pytestmark = pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium on PATH")
ALLOWED = ["127.0.0.1"]


def resolve(host):
    assert host in ("127.0.0.1", "127.0.0.2")
    return [host]


def to(location):
    return Response(status=302, headers={"Location": location})


@pytest.fixture
def site(serve):
    return lambda pages: serve(lambda request: pages.get(request.path, Response(status=404)))


def test_an_empty_shell_is_rendered_with_its_redirects_cookies_and_posts(serve):
    script = """fetch('/api', {method: 'POST', body: '1896'}).then(reply => reply.text())
        .then(text => root.innerText = '磨坊 ' + text)"""
    pages = {
        "/a": Response("<script>location = '/b'</script>"),
        "/b": to("/c"),
        "/c": Response(
            f"<meta charset=gbk><div id=root></div><script>{script}</script>",
            headers={"Set-Cookie": "river=Tay"},
        ),
    }
    url = serve(
        lambda request: (
            pages.get(request.path)
            or Response(f"{request.body.decode()} {request.headers['Cookie']}")
        )
    )
    settings = Settings(fetch={"allow_hosts": ALLOWED, "archive_url": ""})
    got = obtain(settings, f"{url}/a", resolve=resolve)
    assert (got.via, got.final_url) == ("browser", f"{url}/c")
    assert [passage.text for passage in got.reading.passages] == ["磨坊 1896 river=Tay"]


def test_nothing_in_a_page_reaches_a_host_that_is_not_allowed(site):
    with (
        socket.create_server(("127.0.0.2", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(tcp.getsockname())
        host = f"127.0.0.2:{tcp.getsockname()[1]}"
        inner = f"http://{host}/"
        calls = f"fetch('{inner}'); fetch('/hop'); new WebSocket('ws://{host}');"
        page = f"""<link rel=prefetch href={inner}><link rel=preconnect href={inner}>
            <script type=speculationrules>{{"prefetch": [{{"urls": ["{inner}"]}}]}}</script>
            <img src={inner}><iframe src={inner}></iframe><iframe src=/hop></iframe><script>
            {calls} new Worker('/w.js'); new SharedWorker('/w.js'); open('{inner}');
            navigator.sendBeacon('{inner}'); new WebTransport('https://{host}');
            const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:{host}'}},
                {{urls: 'turn:{host}?transport=tcp', username: 'a', credential: 'b'}}]}});
            peer.createDataChannel('a'); peer.setLocalDescription(); document.write('All', ' ran');
            </script>"""
        worker = Response(calls, headers={"Content-Type": "text/javascript"})
        url = site({"/": Response(page), "/hop": to(inner), "/w.js": worker})
        with browser.guarded_browser(ALLOWED, resolve, pictures=True) as tab:
            tab.open(url)
            assert b"All ran" in tab.saved().content
            with pytest.raises(InputError, match="not a public address"):
                tab.open(f"{url}/hop")
            tab.page.context.unroute("**/*")  # the backstop must hold by itself
            tab.page.evaluate(f"fetch('{inner}', {{mode: 'no-cors'}}).catch(() => 0)")
        assert select.select([tcp, udp], [], [], 0)[0] == []


def test_a_public_page_cannot_read_an_allowed_host(site, serve, monkeypatch):
    seen = []
    inner = serve(lambda request: seen.append(request) or Response("Secret"))
    url = site({"/": Response(f"<script src={inner}></script>A page that is open to all")})
    monkeypatch.setattr(guard, "_USUAL_PORTS", [int(url.rpartition(":")[2])])
    monkeypatch.setattr(guard, "is_public", lambda _: True)
    with browser.guarded_browser([inner.removeprefix("http://")], resolve) as tab:
        tab.open(url)
        assert b"open to all" in tab.saved().content
    assert seen == []


def test_robots_txt_and_the_limits_hold_in_the_browser(site, monkeypatch):
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private",
        "/onward": "<script>location = '/private'</script>",
        "/many": "<script>for (let n = 0; n < 9; n++) fetch('/' + n)</script>",
        "/endless": "<script>for (;;);</script>",
    }
    url = site({path: Response(text) for path, text in pages.items()})
    monkeypatch.setattr(browser, "MAX_REQUESTS", 5)

    def show(path):
        with browser.guarded_browser(ALLOWED, resolve) as tab:
            tab.open(url + path)
            tab.saved()

    with pytest.raises(InputError, match=r"robots\.txt"):
        show("/onward")
    with pytest.raises(InputError, match="more than 5 requests"):
        show("/many")
    monkeypatch.setattr(client, "DEADLINE", 1)
    with pytest.raises(TooSlowError):
        show("/endless")


@pytest.mark.parametrize(("host", "told"), [("en.wikipedia.org", True), ("other.test", False)])
def test_chromiums_requests_tell_only_wikimedia_the_contact(serve, host, told):
    agents = {}

    def handler(request):
        agents[request.path] = request.headers["User-Agent"]
        return Response("<p>The mill on the Tay was built in 1896.<script src=/part></script>")

    url = serve(handler).replace("127.0.0.1", host)
    settings = Settings(contact="ada@a.test", fetch={"allow_hosts": [host], "archive_url": ""})
    obtain(settings, url, render=True, resolve=lambda _: ["127.0.0.1"])

    assert "/part" in agents
    assert {"(ada@a.test)" in agent for agent in agents.values()} == {told}
