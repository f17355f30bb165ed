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
    Upright,
    decoded,
    frames_from,
    keep_only,
    opened,
    picture_of,
    time_of,
)
from schemas.video import Region

DEADLINE = 300
# Up to this many pixels, two minutes of 720p, every frame is compared. Past it, only keyframes.
_EVERY_FRAME = 120 * 30 * 1280 * 720
_KEYFRAMES = 1000
_CHANGE = 12  # the mean difference of two thumbnails, of 255


def frame(
    path: Path, seconds: float, *, width: int | None = None, region: Region | None = None
) -> bytes:
    """Return the frame at a given time as an upright JPEG, at most `width` pixels wide.

    A time past the end gives the last frame.
    This runs in process, so give it only a file that has passed `probe`.
    """
    if not 0 <= seconds < 1e9 or (width is not None and width < 1):
        raise InputError("A frame needs a time within the video and a width of 1 or more.")
    with opened(path) as file:
        picture = picture_of(file)
        shown = next(frames_from(file, picture, seconds))
        upright = Upright(picture, shown)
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


def scenes(path: Path, most: int = 60) -> list[float]:
    """Return the times at which scenes start: zero, and the greatest changes across the video."""
    return run_in_child(_scenes, str(path), most, deadline=DEADLINE)


def _scenes(path: str, most: int) -> list[float]:
    changes: list[tuple[float, float]] = []
    before, time, scaler = None, 0.0, VideoReformatter()
    with opened(path) as file:
        for each in _compared(file, picture_of(file)):
            small = _image(scaler.reformat(each, 32, 18, "rgb24", interpolation="AREA", threads=1))
            time = round(time_of(file, each), 3)
            if before:
                change = sum(ImageStat.Stat(ImageChops.difference(before, small)).mean) / 3
                if change > _CHANGE:
                    changes.append((change, time))
            before = small
    times = [0.0]
    for gap in (max(0.5, time / max(most, 1)), 0.5):
        for _, at in sorted(changes, reverse=True):
            if len(times) < most and all(abs(at - other) >= gap for other in times):
                times.append(at)
    return sorted(times)


def _compared(file: InputContainer, picture: av.VideoStream) -> Iterator[av.VideoFrame]:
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
            due = time + seconds / _KEYFRAMES
            yield from decoded(picture, packet)
    yield from decoded(picture, None)


def _image(rgb: av.VideoFrame) -> Image.Image:
    image: Image.Image = rgb.to_image()  # type: ignore[no-untyped-call]
    return image
