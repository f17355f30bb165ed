"""This module extracts single frames from a video, and finds where its scenes change."""

import io
import math
from collections.abc import Iterator
from pathlib import Path

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageChops, ImageStat

from authoring.errors import InputError
from authoring.reading.video.child import run_in_child
from authoring.reading.video.decoding import (
    UprightScaler,
    decode_packet,
    frames_from,
    keep_only,
    open_video,
    time_of,
    video_track,
)
from schemas.video import Region

DEADLINE = 300
# Up to this many pixels, two minutes of 720p, every frame is compared. Past it, only keyframes.
_EVERY_FRAME = 120 * 30 * 1280 * 720
_MAX_KEYFRAMES = 1000
# A scene changes where two thumbnails differ by more than this on average, out of 255.
_SCENE_CHANGE = 12


def frame(
    path: Path, seconds: float, *, width: int | None = None, region: Region | None = None
) -> bytes:
    """Return the frame at a given time as an upright JPEG, at most `width` pixels wide.

    A time past the end gives the last frame.
    This runs in process, so give it only a file that has passed `probe`.
    """
    if not 0 <= seconds < 1e9 or (width is not None and width < 1):
        raise InputError("A frame needs a time within the video and a width of 1 or more.")
    with open_video(path) as file:
        picture = video_track(file)
        shown = next(frames_from(file, picture, seconds))
        upright = UprightScaler(picture, shown)
        image = _image(upright(shown, upright.width, upright.height, "rgb24"))
    if region:
        across, down = image.size
        left, top = int(region.left * across), int(region.top * down)
        image = image.crop(
            (left, top, math.ceil(region.right * across), math.ceil(region.bottom * down))
        )
    if width and width < image.width:
        image = image.resize((width, max(1, round(image.height * width / image.width))))
    jpeg = io.BytesIO()
    image.save(jpeg, "JPEG", quality=88)
    return jpeg.getvalue()


def scene_starts(path: Path, limit: int = 60) -> list[float]:
    """Return up to `limit` times at which scenes start: zero, and the picture's biggest changes."""
    return run_in_child(_scenes, str(path), limit, deadline=DEADLINE)


def _scenes(path: str, limit: int) -> list[float]:
    changes: list[tuple[float, float]] = []
    previous, time, scaler = None, 0.0, VideoReformatter()
    with open_video(path) as file:
        for picture in _frames_to_compare(file, video_track(file)):
            thumbnail = _image(
                scaler.reformat(picture, 32, 18, "rgb24", interpolation="AREA", threads=1)
            )
            time = round(time_of(file, picture), 3)
            if previous:
                change = sum(ImageStat.Stat(ImageChops.difference(previous, thumbnail)).mean) / 3
                if change > _SCENE_CHANGE:
                    changes.append((change, time))
            previous = thumbnail
    times = [0.0]
    for gap in (max(0.5, time / max(limit, 1)), 0.5):
        for _, at in sorted(changes, reverse=True):
            if len(times) < limit and all(abs(at - other) >= gap for other in times):
                times.append(at)
    return sorted(times)


def _frames_to_compare(file: InputContainer, picture: av.VideoStream) -> Iterator[av.VideoFrame]:
    """Yield every frame of a short video, or a sample of a long video's keyframes."""
    seconds = (file.duration or 0) / av.time_base
    if seconds * (picture.average_rate or 30) * picture.width * picture.height <= _EVERY_FRAME:
        yield from frames_from(file, picture, 0)
        return
    keep_only(file, picture)
    picture.thread_type = "AUTO"
    picture.codec_context.options["skip_loop_filter"] = "all"
    due = -math.inf
    for packet in file.demux(picture):
        if packet.size and packet.is_keyframe and (time := time_of(file, packet)) >= due:
            due = time + seconds / _MAX_KEYFRAMES
            yield from decode_packet(picture, packet)
    yield from decode_packet(picture, None)


def _image(rgb: av.VideoFrame) -> Image.Image:
    image: Image.Image = rgb.to_image()  # type: ignore[no-untyped-call]
    return image
