"""This module opens a video safely, and decodes its frames the right way up."""

import contextlib
import itertools
import math
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeAlias

import av
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream
from av.video.reformatter import VideoReformatter

from authoring.errors import InputError, StorageError
from authoring.reading.limits import PIXELS
from authoring.reading.video.child import CONVERT_ADVICE

Packet: TypeAlias = "av.Packet[Any]"

CUT_OFF = "This video is cut off: {}. Download or copy the whole file again."
DAMAGED = f"This video is damaged or encrypted. {CONVERT_ADVICE}"
# Times are rounded to this many seconds, so comparisons allow this much error.
TIME_TOLERANCE = 0.001
# A playlist could name other files and addresses. Audio formats are here to be refused by name.
_OPTIONS = {
    "protocol_whitelist": "none",
    "format_whitelist": "mov,matroska,avi,flv,mpegts,mpeg,ogg,asf,mxf,dv,rm,mp3,wav,flac,aac,aiff",
}
# This maps the signs in a display matrix's top left 2×2 corner to the filters that apply it.
_TURNS = {
    (-1, 0, 0, 1): ["hflip"],
    (1, 0, 0, -1): ["vflip"],
    (-1, 0, 0, -1): ["hflip", "vflip"],
    (0, 1, -1, 0): ["transpose=clock"],
    (0, -1, 1, 0): ["transpose=cclock"],
    (0, 1, 1, 0): ["transpose=cclock_flip"],
    (0, -1, -1, 0): ["transpose=clock_flip"],
}


@contextlib.contextmanager
def open_video(path: Path | str) -> Iterator[InputContainer]:
    """Open a video, and turn FFmpeg's and the disk's errors into Backtrail's until it is closed."""
    try:
        with Path(path).open("rb") as content:
            start = content.read(8)
            content.seek(0)
            try:
                file = av.open(content, "r", options=_OPTIONS, metadata_errors="replace")
            except (av.FFmpegError, OSError):
                if start[4:] == b"ftyp" or start[:4] == b"\x1aE\xdf\xa3":
                    raise InputError(CUT_OFF.format("its index is missing")) from None
                raise InputError(
                    "This file is not a video. Choose one such as MP4, WebM, MOV or MKV."
                ) from None
            with file:
                yield file
    except OSError as error:
        raise StorageError(
            f"A video could not be read or written: {error.strerror}. "
            "Check that the file is there and that the disk has room."
        ) from None
    except av.FFmpegError:
        raise InputError(DAMAGED) from None


def video_track(file: InputContainer) -> av.VideoStream:
    """Return the default video track. Raise InputError if there is none that can be decoded."""
    streams = [s for s in file.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        raise InputError(
            "This file is audio only, with no picture. Choose a video, or cite it as a source."
            if file.streams.audio
            else DAMAGED
        )
    stream = max(streams, key=is_default)
    if not stream.codec_context:
        raise InputError(f"The codec of this video cannot be decoded. {CONVERT_ADVICE}")
    PIXELS.check(stream.width * stream.height)
    stream.codec_context.options = {"max_pixels": str(PIXELS.most)}
    return stream


def audio_track(file: InputContainer) -> av.AudioStream | None:
    """Return the default audio track among those that can be decoded, or None."""
    return max((s for s in file.streams.audio if s.codec_context), key=is_default, default=None)


def is_default(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.default)


def keep_only(file: InputContainer, kept: Stream) -> None:
    """Tell FFmpeg to skip the packets of every track but this one."""
    for stream in file.streams:
        stream.discard = Discard.default if stream.index == kept.index else Discard.all


def start_offset(file: InputContainer) -> float:
    """Return the time, in seconds on the file's own clock, at which the file starts."""
    return (file.start_time or 0) / av.time_base


def seek(file: InputContainer, stream: Stream, seconds: float) -> None:
    """Go to a keyframe near this time. In a file with no index, it may be a later one."""
    stamp = int((start_offset(file) + seconds) / (stream.time_base or 1))
    for backward in (True, False):
        with contextlib.suppress(av.error.PermissionError):  # FFmpeg's "no such place"
            file.seek(stamp, stream=stream, backward=backward)
            return


def time_of(file: InputContainer, item: "av.VideoFrame | av.AudioFrame | Packet") -> float:
    """Return the time of a frame or packet, in seconds from the start of the file."""
    stamp = item.dts if item.pts is None else item.pts
    return float((stamp or 0) * (item.time_base or 0)) - start_offset(file)


def decode_packet(stream: av.VideoStream, packet: "Packet | None") -> list[av.VideoFrame]:
    """Decode a packet into frames, or none if it is damaged. None flushes the decoder."""
    try:
        frames = stream.decode(packet)
    except av.InvalidDataError:
        return []
    for frame in frames:
        frame.time_base = stream.time_base or frame.time_base
    return frames


def frames_from(
    file: InputContainer, stream: av.VideoStream, seconds: float
) -> Iterator[av.VideoFrame]:
    """Iterate over the frame that is on screen at this time, and all the frames after it."""
    keep_only(file, stream)
    stream.thread_type = "AUTO"
    for back in (0, 2, 15, 120, math.inf):
        seek(file, stream, max(seconds + TIME_TOLERANCE - back, -1))
        frames = _fast_forward(file, stream, seconds + TIME_TOLERANCE)
        shown = next(frames, None)
        if shown and (time_of(file, shown) <= seconds + TIME_TOLERANCE or back > seconds):
            break
    if shown is None:
        raise InputError(DAMAGED)
    for frame in frames:
        if time_of(file, frame) > seconds + TIME_TOLERANCE:
            return itertools.chain([shown, frame], frames)
        shown = frame
    return iter([shown])


def _fast_forward(
    file: InputContainer, stream: av.VideoStream, until: float
) -> Iterator[av.VideoFrame]:
    """Yield frames, but skip those that are replaced before `until` and that no others need."""
    latest = -math.inf
    for packet in file.demux(stream):
        time = time_of(file, packet)
        stream.codec_context.skip_frame = "NONREF" if packet.size and time < latest else "DEFAULT"
        if time <= until:
            latest = max(latest, time)
        yield from decode_packet(stream, packet)


class UprightScaler:
    """Rotates, flips and scales frames as a player would show them, with square pixels."""

    def __init__(self, stream: av.VideoStream, first: av.VideoFrame) -> None:
        self._turns: list[str] = []
        if matrix := first.side_data.get("DISPLAYMATRIX"):
            a, b, _, c, d = struct.unpack_from("5i", bytes(matrix))
            largest = max(abs(a), abs(b), abs(c), abs(d), 1)
            a, b, c, d = (round(entry / largest) for entry in (a, b, c, d))
            self._turns = _TURNS.get((a, b, c, d), [])
        self._sideways = any(turn.startswith("transpose") for turn in self._turns)
        wide = max(1, round(first.width * (stream.sample_aspect_ratio or 1)))
        PIXELS.check(wide * first.height)
        self.width, self.height = (first.height, wide) if self._sideways else (wide, first.height)
        self._scaler = VideoReformatter()
        self._graph: av.filter.Graph | None = None

    def __call__(
        self, frame: av.VideoFrame, width: int, height: int, pixels: str, **colours: str
    ) -> av.VideoFrame:
        """Convert one frame. Every call must ask for the same size and pixel format."""
        size = (height, width) if self._sideways else (width, height)
        frame = self._scaler.reformat(frame, *size, pixels, interpolation="BICUBIC", **colours)  # type: ignore[arg-type]
        if not self._turns:
            return frame
        if self._graph is None:
            graph = self._graph = av.filter.Graph()
            source = graph.add_buffer(None, *size, frame.format, time_base=frame.time_base)
            turns = (graph.add(*turn.split("=")) for turn in self._turns)
            graph.link_nodes(source, *turns, graph.add("buffersink")).configure()
        self._graph.vpush(frame)
        return self._graph.vpull()
