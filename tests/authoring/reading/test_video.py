import io
import math
import time
from fractions import Fraction

import av
import pytest
from PIL import Image

from authoring.errors import InputError
from authoring.reading.video import child, clips, frames, probe, tracks
from schemas.video import Cue, Region
from tests.videos import COLOURS, make_video

FRONT = {"movflags": "faststart"}


@pytest.fixture(autouse=True)
def _in_process(request, monkeypatch):
    """Starting a child takes longer than the work, so only tests named for it do."""
    if "child" not in request.node.name:
        for module in (clips, frames, probe, tracks):
            monkeypatch.setattr(
                module, "run_in_child", lambda function, *given, **_: function(*given)
            )


def picture(path, seconds, **options):
    return Image.open(io.BytesIO(frames.frame(path, seconds, **options)))


def second_shown(path, seconds):
    image = picture(path, seconds)
    middle = image.getpixel((image.width // 2, image.height // 2))
    return next(n for n, colour in enumerate(COLOURS) if math.dist(colour, middle) < 20)


def test_a_video_goes_through_every_child(tmp_path):
    path = make_video(tmp_path / "a.mkv", title="Bridge", subtitles=[(1, 2, "<i>Hello</i>")])
    assert probe.probe(path) == (pytest.approx(3, abs=0.05), 160, 90, True, True, "Bridge")
    assert frames.scene_starts(path) == pytest.approx([0, 1, 2], abs=0.03)
    [cue] = tracks.embedded_subtitles(path)
    assert (cue.what, cue.start, cue.end) == pytest.approx(("Hello", 1, 2), abs=0.03)
    with pytest.raises(InputError, match="ends at 3"):
        clips.write_clip(path, tmp_path / "b.mp4", 5, 6)
    assert list(tmp_path.iterdir()) == [path]


def test_a_child_that_hangs_or_crashes_is_reported():
    with pytest.raises(InputError, match="stopped after 1 seconds"):
        child.run_in_child(time.sleep, 30, deadline=1)
    with pytest.raises(InputError, match="crashed"):
        child.run_in_child(math.sqrt, -1, deadline=30)


@pytest.mark.parametrize("how", [{"sound": False}, {"volume": 0}])
def test_a_silent_video_has_no_sound(tmp_path, how):
    path = make_video(tmp_path / "a.mp4", **how)
    clips.write_clip(path, tmp_path / "b.mp4", 1, 2)
    assert not probe.probe(path).has_sound
    assert not probe.probe(tmp_path / "b.mp4").has_sound
    assert tracks.embedded_subtitles(path) == []


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", FRONT), ("a.mp4", {}), ("a.mkv", {}), ("a.avi", {})]
)
def test_a_cut_off_video_is_refused(tmp_path, name, options):
    path = make_video(tmp_path / name, 8, options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="cut off"):
        probe.probe(path)


def test_audio_is_refused_even_with_cover_art(tmp_path):
    with av.open(tmp_path / "a.flac", "w") as file:
        sound, cover = file.add_stream("flac", 8000), file.add_stream("png")
        cover.width, cover.height, cover.pix_fmt = 16, 16, "rgb24"
        cover.disposition = av.stream.Disposition.attached_pic.value
        file.mux([*cover.encode(av.VideoFrame(16, 16, "rgb24")), *cover.encode()])
        frame = av.AudioFrame(samples=8000)
        frame.sample_rate = 8000
        file.mux([*sound.encode(frame), *sound.encode()])
    for path in (tmp_path / "a.flac", make_video(tmp_path / "a.mp4", picture=False)):
        with pytest.raises(InputError, match="audio only"):
            probe.probe(path)


@pytest.mark.parametrize("content", [b"", b"<html>", b"ffconcat version 1.0\nfile a.mp4\n"])
def test_what_is_not_a_video_is_refused(tmp_path, content):
    make_video(tmp_path / "a.mp4", 1)
    (tmp_path / "b.mp4").write_bytes(content)
    with pytest.raises(InputError, match="not a video"):
        probe.probe(tmp_path / "b.mp4")


@pytest.mark.parametrize(
    ("how", "size", "corner"),
    [
        ({"rotation": 90}, (90, 160), (5, 155)),
        ({"rotation": -90}, (90, 160), (85, 5)),
        ({"rotation": 180}, (160, 90), (155, 85)),
        ({"mirrored": True}, (160, 90), (155, 5)),
        ({"pixel_shape": Fraction(2)}, (320, 90), (70, 5)),
    ],
)
def test_pictures_are_upright(tmp_path, how, size, corner):
    path = make_video(tmp_path / "a.mp4", 1, **how)
    clips.write_clip(path, tmp_path / "part.mp4", 0, 0.5)
    clips.write_clip(path, tmp_path / "whole.mp4", 0, 1)
    for each in tmp_path.iterdir():
        assert probe.probe(each)[1:3] == picture(each, 0.2).size == size
        assert min(picture(each, 0.2).getpixel(corner)) > 230


def test_a_region_is_cut_out(tmp_path):
    region = Region(left=0, top=0, right=0.2, bottom=0.2)
    image = picture(make_video(tmp_path / "a.mp4", 1), 0, region=region, width=16)
    assert image.size == (16, 9)
    assert image.convert("L").getextrema()[0] > 230


@pytest.mark.parametrize(
    ("name", "how", "playable"),
    [
        ("a.mp4", {}, True),
        ("a.mp4", {"times": [0, 0.1, 0.15, 1, 2, 2.04, 3, 3.9]}, True),
        ("a.mp4", {"start": 7}, False),
        ("a.mkv", {"start": 7}, False),
        ("a.webm", {"codec": "libvpx", "sound_codec": "libopus"}, True),
        ("a.webm", {"codec": "libvpx", "sound": False, "options": {"live": "1"}}, False),
        ("a.mp4", {"sound_codec": "ac3"}, False),
        ("a.avi", {"codec": "mpeg4", "sound_codec": "pcm_s16le"}, False),
        ("a.ts", {"start": 7, "codec_options": {"g": "15"}}, False),
    ],
)
def test_times_hold_in_frames_and_clips(tmp_path, name, how, playable):
    path, clip = make_video(tmp_path / name, 4, **how), tmp_path / "clip.mp4"
    found = probe.probe(path)
    assert (found.seconds, found.playable) == (pytest.approx(4, abs=0.11), playable)
    assert [second_shown(path, t) for t in (0, 0.95, 1.05, 1.95, 3.05, 99)] == [0, 0, 1, 1, 3, 3]
    clips.write_clip(path, clip, 1.55, 2.85)
    assert probe.probe(clip) == (pytest.approx(1.3, abs=0.01), 160, 90, found.has_sound, True, "")
    assert [second_shown(clip, t) for t in (0, 0.4, 0.5, 9)] == [1, 1, 2, 2]


@pytest.mark.parametrize("end", [2, 99])
@pytest.mark.parametrize(("name", "subtitles"), [("a.mp4", []), ("a.mkv", [(0, 1, "Severn")])])
def test_a_clip_says_nothing_about_itself(tmp_path, name, subtitles, end):
    path = make_video(tmp_path / name, title="Severn", subtitles=subtitles)
    clips.write_clip(path, tmp_path / "clip.mp4", 0, end)
    content = (tmp_path / "clip.mp4").read_bytes()
    assert b"Severn" in path.read_bytes()
    assert b"Severn" not in content
    assert content.index(b"moov") < content.index(b"mdat")
    assert frames.scene_starts(tmp_path / "clip.mp4")[:2] == pytest.approx([0, 1], abs=0.03)
    with av.open(tmp_path / "clip.mp4") as file:
        assert [stream.name for stream in file.streams] == ["h264", "aac"]


def test_a_long_video_has_its_scenes_found_in_keyframes(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "_EVERY_FRAME", 0)
    path = make_video(tmp_path / "a.mp4", 4, codec_options={"g": "5"})
    assert frames.scene_starts(path) == [0, 1, 2, 3]
    assert len(frames.scene_starts(path, limit=2)) == 2


def test_automatic_captions_lose_their_repeats():
    content = (
        "WEBVTT\n\n00:00.000 --> 00:02.000 align:start\n \nthe<00:00.500><c> bridge</c>\n\n"
        "00:02.000 --> 00:02.010\nthe bridge\n \n\n"
        "00:02.010 --> 00:04.000\nthe bridge\nà Paris\n\n"
        "00:09.000 --> 00:10.000\nà Paris\n"
    )
    assert tracks.read_subtitles(content.encode("utf-16")) == [
        Cue(start=0, end=2.01, what="the bridge"),
        Cue(start=2.01, end=4, what="à Paris"),
        Cue(start=9, end=10, what="à Paris"),
    ]
    with pytest.raises(InputError, match="No subtitles"):
        tracks.read_subtitles(b"Hello")
