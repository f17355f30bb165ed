"""Names are resolved by `resolve`, which knows only loopback."""

import json
import socket
import sys
from types import SimpleNamespace

import pytest

from authoring.errors import InputError, NotFoundError, OutsideError, TooSlowError
from authoring.evidence import pages
from authoring.evidence.copied_text import credits_wikipedia
from authoring.evidence.obtain import ask_archive, obtain
from authoring.outside import politeness, wayback
from authoring.reading.read import read
from authoring.settings import Settings
from schemas.sources import Reading
from tests.servers.web import Response

PROSE = "<p>" + "The mill on the Tay was built in 1896, and ground oats for the town. " * 12
NOTHING = {"/wayback/available": Response({"archived_snapshots": {}})}


def resolve(host):
    if host != "127.0.0.1":
        raise socket.gaierror(socket.EAI_NONAME, host)
    return [host]


def settings(archive=""):
    return Settings(fetch={"allow_hosts": ["127.0.0.1"], "archive_url": archive})


def get(url, archive="", **options):
    return obtain(settings(archive), url, resolve=resolve, **options)


def to(location):
    return Response(status=302, headers={"Location": location})


@pytest.fixture
def site(serve):
    def start(table):
        return serve(
            lambda request: next(
                (reply for path, reply in table.items() if request.path.startswith(path)),
                Response(status=404),
            )
        )

    return start


@pytest.mark.parametrize(
    ("reply", "error", "message"),
    [
        (Response("<title>Just a moment...</title><script></script>"), InputError, "block.*upload"),
        (Response("<h1>Mill</h1><p>Please verify you are a human"), InputError, "block page"),
        (Response("<title>Sign in | Mill</title><p>Name"), InputError, "login wall"),
        (Response("<h1>Mill</h1><p>Subscribe to continue reading"), InputError, "login wall"),
        (to("/login?next=a"), InputError, "login wall"),
        (Response("<title>Page not found – Mill</title>"), NotFoundError, "missing"),
        (Response("<p>Mill<p>Sorry, the page you want doesn’t exist."), NotFoundError, "missing"),
        (Response("<title>页面不存在_新闻</title>"), NotFoundError, "missing"),
        (to("/en/"), NotFoundError, "home page"),
        (Response(status=410), NotFoundError, "410"),
        (Response(status=403), InputError, "upload"),
    ],
)
def test_walls_and_dead_pages_are_refused(site, reply, error, message):
    url = site({"/mill": reply, "/login": Response(PROSE), "/en/": Response(PROSE)})
    with pytest.raises(error, match=message) as caught:
        get(f"{url}/mill")
    assert caught.type is error


@pytest.mark.parametrize(
    "page",
    [
        f"<title>CAPTCHA - Encyclopedia</title><p>Verify you are human{PROSE}",
        f"<title>404 Not Found</title>{PROSE}",
        "<title>Why a 404 page matters</title><p>It says that the page was not found.",
        "<title>Mill</title><p>Log in<p>It was built in 1896.<p>Log in to comment",
    ],
)
def test_pages_about_walls_are_evidence(page):
    assert pages.refusal(read(page.encode(), media_type="text/html"), "") is None


def test_real_pages_raise_no_alarm(data):
    rows = map(json.loads, (data / "pages/index.jsonl").read_text().splitlines())
    for row in (row for row in rows if row["file"].endswith(".html")):
        content = (data / "pages" / row["file"]).read_bytes()
        reading = read(content, media_type=row["media_type"])
        assert pages.refusal(reading, row["url"] or "") is None
        assert not pages.needs_javascript(content, reading)
        assert "wikipedia" in row["file"] or not credits_wikipedia(reading)


@pytest.mark.parametrize(
    ("path", "kind", "access"),
    [
        ("/a?id=3", {}, "plain page"),
        ("/a?q=mill", {}, "site search"),
        ("/a?year=1896", {}, "form or filter"),
        ("/a?page=2", {}, "paging or scrolling"),
        ("/#map=9/56.4/-3.4", {}, "interactive view"),
        ("/a", {"format": "PDF"}, "download"),
        ("/a", {"format": "FLAC", "modality": "audio"}, "media playback"),
    ],
)
def test_access_is_inferred(path, kind, access):
    assert pages.access_of(f"http://a.test{path}", Reading(**{"format": "HTML", **kind})) == access


def test_a_missing_extra_says_how_to_add_it(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(InputError, match=r"install .*\[browser\]"):
        get(site({"/a": Response("<div id=root></div><script></script>")}) + "/a")


@pytest.mark.parametrize("name", ["wayback-available.json", "wayback-available-old.json"])
def test_a_dead_page_comes_from_the_archive(site, data, name):
    reply = json.loads((data / "search-replies" / name).read_text())
    copy = f"/web/{reply['archived_snapshots']['closest']['timestamp']}id_/http://gone.test/a"
    archive = site({"/wayback/available": Response(reply), copy: Response(PROSE)})
    got = get("http://gone.test/a", archive)
    assert (got.content, got.via, got.final_url) == (PROSE.encode(), "archive", archive + copy)
    with pytest.raises(NotFoundError):
        get("http://gone.test/a", archive, fallback=False)


def test_cdx_is_the_second_opinion_and_an_archived_soft_404_is_passed_over(site):
    rows = Response([["timestamp", "original"], ["2001", ""], ["2002", ""]])
    copies = {"/web/2001id_": Response(PROSE), "/web/2002id_": Response("<title>404</title>")}
    assert "/2001id_/" in get(site({}) + "/a", site({**NOTHING, "/cdx": rows, **copies})).final_url


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Response([]), NotFoundError),
        (Response("<p>Down"), OutsideError),
        (Response({}), OutsideError),
        (Response(status=503), OutsideError),
    ],
)
def test_no_copy_is_told_from_no_answer(site, reply, error):
    with pytest.raises(error):
        get("http://gone.test/a", site({**NOTHING, "/cdx": reply}))


def test_private_addresses_never_reach_the_public_archive(site, monkeypatch):
    monkeypatch.setattr(wayback.Wayback, "is_public", True)
    monkeypatch.setattr(wayback.Wayback, "_ask", lambda *_: pytest.fail("the archive was asked"))
    archive = site({})
    for url in (site({}) + "/a", "http://wiki.internal/a", "http://wiki/a"):
        with pytest.raises(NotFoundError):
            get(url, archive)
        with pytest.raises(InputError, match="private"):
            ask_archive(settings(archive), url, resolve=resolve)


def test_saving_needs_keys_and_has_a_deadline(serve, monkeypatch):
    pending = {"status": "pending"}
    states = [pending, {"status": "success", "timestamp": "2026"}, {"message": "Blocked"}]

    def handler(request):
        assert request.headers["Authorization"] == "LOW k:k"
        if request.method == "POST":
            return Response({"url": request.params["url"], "job_id": "j"})
        return Response(states.pop(0) if states else pending)

    def ask():
        return ask_archive(settings(archive), "http://a.test/", resolve=resolve)

    archive = serve(handler)
    monkeypatch.setattr(wayback, "POLL_EVERY", 0.05)
    monkeypatch.setattr(wayback, "SAVE_DEADLINE", 1)
    monkeypatch.setattr(wayback, "SAVES_PER_MINUTE", None)
    monkeypatch.delenv(wayback.KEY_VARIABLES[0], raising=False)
    with pytest.raises(InputError, match="WAYBACK_ACCESS_KEY"):
        ask()
    for key in wayback.KEY_VARIABLES:
        monkeypatch.setenv(key, "k")
    assert ask() == f"{archive}/web/2026/http://a.test/"
    with pytest.raises(OutsideError, match="Blocked"):
        ask()
    with pytest.raises(TooSlowError):
        ask()


def test_saves_are_ten_seconds_apart(serve, monkeypatch):
    waits = []
    monkeypatch.setattr(
        politeness, "time", SimpleNamespace(monotonic=lambda: 0, sleep=waits.append)
    )
    monkeypatch.setattr(politeness, "_next_turn", {})
    for key in wayback.KEY_VARIABLES:
        monkeypatch.setenv(key, "k")
    archive = serve(lambda request: Response({"status": "success", "timestamp": "2026"}))
    for page in "abc":
        ask_archive(settings(archive), f"http://a.test/{page}", resolve=resolve)
    assert waits == [0, 10, 20]
