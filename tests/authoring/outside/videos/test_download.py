"""The real yt-dlp runs here with an extractor that knows only a loopback server."""

import io
import json
import sys
import tracemalloc

import av
import pytest

from authoring.errors import InputError, OutsideError, TooSlowError
from authoring.outside.videos import download as downloads
from authoring.outside.videos.refusals import error_from_log
from tests.servers.web import Response

WATCH = "https://youtu.be/aB3_-xYz019"
CHILD = """
import json, sys
from yt_dlp.extractor.common import InfoExtractor
from authoring.outside.videos.youtube_child import main
page = json.loads(sys.argv.pop(1))
class GivenIE(InfoExtractor):
    _VALID_URL = ".*"
    def _real_extract(self, url):
        return {"id": url[-11:], "title": "Tay", **page}
main(GivenIE)
"""


def stream(codec, container):
    file = io.BytesIO()
    with av.open(file, "w", container) as output:
        sound = codec in ("aac", "libopus")
        track = output.add_stream(codec, rate=48000 if sound else 10)
        for number in range(10):
            if sound:
                frame = av.AudioFrame("s16", "stereo", 4800)
                frame.planes[0].update(bytes(frame.planes[0].buffer_size))
                frame.rate, frame.pts = 48000, number * 4800
            else:
                frame = av.VideoFrame(640, 480, "yuv420p")
            output.mux(track.encode(frame))
        output.mux(track.encode())
    return Response(file.getvalue())


@pytest.fixture
def site(serve):
    return lambda pages: serve(lambda request: pages.get(request.path, Response(status=404)))


@pytest.fixture
def get(tmp_path):
    def get(url, page=None, code=CHILD):
        command = [sys.executable, "-c", code, json.dumps(page)]
        try:
            found = downloads.download(url, tmp_path, allow_hosts=["127.0.0.1"], command=command)
        except (InputError, OutsideError):
            assert not list(tmp_path.iterdir())
            raise
        assert list(tmp_path.iterdir()) == [found.path]
        return found

    return get


def redirect(location):
    return Response(status=302, headers={"Location": location})


def test_a_direct_file_is_streamed_through_redirects(site, get):
    content = bytes(60_000_000)
    url = site({"/old": redirect(site({"/Tay.mp4": Response(content)}) + "/Tay.mp4")})
    tracemalloc.start()
    found = get(f"{url}/old")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (found.name, found.path.stat().st_size) == ("Tay.mp4", len(content))
    assert peak < len(content) / 4


def test_the_name_that_a_site_gives_is_no_path(site, get):
    headers = {"Content-Disposition": 'attachment; filename="../Tay.webm"'}
    assert get(site({"/": Response(b"video", 200, headers)})).name == "Tay.webm"


@pytest.mark.parametrize(
    ("pages", "reason"),
    [
        ({"/v": Response("\n<!DOCTYPE html>")}, "web page.*upload"),
        ({"/v": Response(bytes(1001))}, "larger than"),
        ({"/v": Response(status=403)}, "403.*copy of the video"),
        ({"/v": Response(b"video", 200, {"Content-Encoding": "gzip"})}, "compressed"),
        ({"/robots.txt": Response("User-agent: *\nDisallow: /")}, "robots.txt"),
    ],
)
def test_a_refused_address_leaves_nothing(site, get, monkeypatch, pages, reason):
    monkeypatch.setattr(downloads, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match=reason):
        get(site(pages) + "/v")


def test_a_redirect_to_a_private_host_is_refused(site, get):
    inner = site({"/": Response(b"video")}).replace("127.0.0.1", "localhost")
    with pytest.raises(InputError, match="not a public address"):
        get(site({"/": redirect(inner)}))


@pytest.mark.parametrize(
    ("encoders", "kind", "codecs"),
    [
        (("libx264", "aac"), "mp4", ["h264", "aac"]),
        (("libvpx", "libopus"), "webm", ["vp8", "opus"]),
    ],
)
def test_picture_and_sound_are_joined(site, get, encoders, kind, codecs):
    picture, sound = (stream(encoder, kind) for encoder in encoders)
    url = site({"/v": picture, "/a": sound, "/de": Response("Hallo")})

    def offer(path, vcodec, acodec, height=None):
        return {
            "url": url + path,
            "ext": kind,
            "vcodec": vcodec,
            "acodec": acodec,
            "height": height,
        }

    formats = [
        *(offer("/v", "avc1", "none", 720), offer("/a", "none", "mp4a.40.2")),
        *(offer("/no", "avc1", "none", 1080), offer("/no", "vp9", "none", 720)),
        *(offer("/no", "none", "opus"), offer("/no", "avc1", "mp4a.40.2", 360)),
    ]
    captions = {name: [{"ext": "vtt", "url": f"{url}/{name[:2]}"}] for name in ("en", "de-orig")}
    page = {"tags": ["river"], "channel": "Ann", "license": "CC BY", "automatic_captions": captions}
    found = get(WATCH, {"formats": formats, **page})
    assert found == downloads.Download(
        found.path, f"aB3_-xYz019.{kind}", "Tay", "", ("river",), "Ann", "CC BY", b"Hallo"
    )
    with av.open(found.path) as video:
        assert [track.codec_context.name for track in video.streams] == codecs
        assert len(list(video.decode(video=0))) == 10


@pytest.mark.parametrize(("own", "subtitles"), [("/own", b"Own"), ("/gone", b"")])
def test_one_file_comes_with_the_uploaders_subtitles_if_it_can(site, get, own, subtitles):
    url = site({"/v.mp4": Response(b"video"), "/own": Response("Own"), "/": Response("Other")})
    other = [{"ext": "vtt", "url": url}]
    page = {
        "formats": [{"url": f"{url}/v.mp4"}],
        "subtitles": {"en": other, "de-DE": [{"ext": "vtt", "url": url + own}]},
        "automatic_captions": {"de-orig": other},
    }
    found = get(WATCH, page)
    assert (found.path.read_bytes(), found.subtitles) == (b"video", subtitles)


@pytest.mark.parametrize(("page", "reason"), [({}, "larger than"), ({"is_live": True}, "live")])
def test_the_child_refuses_what_is_too_large_or_live(site, get, monkeypatch, page, reason):
    monkeypatch.setattr(downloads, "MAX_BYTES", 1000)
    url = site({"/v.mp4": Response(bytes(5000))})
    with pytest.raises(InputError, match=reason):
        get(WATCH, {"formats": [{"url": f"{url}/v.mp4"}], **page})


def test_the_child_is_ended_at_the_deadline(get, monkeypatch):
    monkeypatch.setattr(downloads, "DEADLINE", 0.1)
    with pytest.raises(TooSlowError, match="upload"):
        get(WATCH, code="import time; time.sleep(60)")


@pytest.mark.parametrize(
    ("text", "kind", "reason"),
    [
        ("Private video. Sign in if you've been granted access", InputError, "private"),
        ("Video unavailable. This video has been removed by the uploader", InputError, "removed"),
        ("Sign in to confirm your age.", InputError, "age limit"),
        ("Video unavailable. It is blocked in your country on copyright", InputError, "region"),
        ("Sign in to confirm you’re not a bot.", OutsideError, "for a bot"),
        ("Video unavailable. This content isn't available, try again later", OutsideError, "hour"),
        ("This live event will begin in 3 hours.", InputError, "live stream"),
        ("Requested format is not available.", OutsideError, "JavaScript runtime"),
    ],
)
def test_a_refusal_is_put_in_plain_words(text, kind, reason):
    log = f"WARNING: No supported JavaScript runtime\nERROR: [youtube] aB3_-xYz019: {text}\n"
    error = error_from_log(log, 1)
    assert type(error) is kind
    assert reason in str(error)
    assert "upload" in str(error)


def test_the_real_child_takes_only_youtube(serve, tmp_path):
    seen = []
    with pytest.raises(OutsideError, match="No suitable extractor"):
        downloads._from_youtube(serve(seen.append), tmp_path, downloads._CHILD, 120)
    assert not seen
