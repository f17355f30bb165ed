"""This module cuts part of a video into an MP4 that any browser plays and that has no metadata."""

import contextlib
import heapq
import itertools
import tempfile
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av
from av.container import InputContainer, OutputContainer

from authoring.errors import InputError, StorageError
from authoring.reading.video.child import run_in_child
from authoring.reading.video.decoding import (
    TIME_TOLERANCE,
    Packet,
    UprightScaler,
    audio_track,
    frames_from,
    keep_only,
    open_video,
    seek,
    start_offset,
    time_of,
    video_track,
)
from authoring.reading.video.probe import checked_duration, is_playable

DEADLINE, DEADLINE_FOR_EACH_SECOND = 120, 5
_TIME_BASE = Fraction(1, 90_000)
_SAMPLE_RATE = 48_000
_END_TOLERANCE_SECONDS = 0.05


def write_clip(path: Path, out: Path, start: float, end: float) -> None:
    """Write a clip atomically, as H.264 and AAC with no tags or other tracks.

    The whole of a file that has those codecs is copied. Anything else is encoded, at most 720p.
    """
    if not 0 <= start < end:
        raise InputError("A clip must end after it starts. Choose other times.")
    deadline = DEADLINE + DEADLINE_FOR_EACH_SECOND * min(end - start, 86_400)
    try:
        with tempfile.TemporaryDirectory(dir=out.parent, prefix=".clip-") as folder:
            draft = Path(folder, "clip.mp4").absolute()
            run_in_child(_write, str(path), str(draft), start, end, deadline=deadline)
            draft.replace(out)
    except OSError as error:
        raise StorageError(
            f"The clip could not be written: {error.strerror}. Check the folder {out.parent}."
        ) from None


def _write(path: str, draft: str, start: float, end: float) -> None:
    """Write the clip to the path `draft`. This runs in the child process."""
    options = {"movflags": "faststart", "fflags": "bitexact"}
    with open_video(path) as file, av.open(draft, "w", "mp4", container_options=options) as out:
        picture, sound = video_track(file), audio_track(file)
        seconds = checked_duration(file, picture)
        if start >= seconds:
            raise InputError(f"The video ends at {seconds:g} seconds. Start the clip before that.")
        if (
            start < TIME_TOLERANCE
            and end > seconds - _END_TOLERANCE_SECONDS
            and is_playable(file, picture)
            and picture.name == "h264"
            and (sound is None or sound.name == "aac")
        ):
            _copy(path, out)
            return
        end = min(end, seconds)
        # Each track has its own reader, so it does not matter how the file interleaves them.
        with open_video(path) as again:
            tracks = [
                _encode_picture(file, picture, out, start, end),
                _encode_sound(again, out, start, end),
            ]
            for packet in heapq.merge(*tracks, key=lambda p: (p.dts or 0) * (p.time_base or 0)):
                out.mux(packet)


def _copy(path: str, out: OutputContainer) -> None:
    """Copy the picture and sound tracks into the output, without encoding them again."""
    with open_video(path) as file:
        kept = [stream for stream in (video_track(file), audio_track(file)) if stream]
        copies = {stream.index: out.add_stream_from_template(stream) for stream in kept}
        for packet in file.demux(kept):
            if packet.size:
                packet.stream = copies[packet.stream.index]
                out.mux(packet)


def _encode_picture(
    file: InputContainer, source: av.VideoStream, out: OutputContainer, start: float, end: float
) -> Iterator[Packet]:
    """Yield the picture between two times as H.264 packets, upright and at most 720p."""
    frames = frames_from(file, source, start)
    shown = next(frames)
    upright = UprightScaler(source, shown)
    short, long = sorted((upright.width, upright.height))
    scale = min(1, 720 / short, 1280 / long)
    width, height = (max(2, round(n * scale) // 2 * 2) for n in (upright.width, upright.height))
    # Without B-frames packets keep their order, so each can be given its frame's duration.
    options = {"preset": "veryfast", "crf": "23", "bf": "0", "g": "120"}
    stream = out.add_stream("libx264", source.guessed_rate or 30, options)
    stream.width, stream.height, stream.pix_fmt = width, height, "yuv420p"
    stream.codec_context.time_base, stream.thread_type = _TIME_BASE, "AUTO"
    stream.codec_context.colorspace = stream.codec_context.color_range = 1  # BT.709, limited
    colours = {"dst_colorspace": "ITU709", "dst_color_range": "MPEG"}
    durations: dict[int | None, int] = {}

    def encoded(frame: av.VideoFrame | None) -> Iterator[Packet]:
        for packet in stream.encode(frame):
            packet.duration = durations.pop(packet.pts)
            yield packet

    now, last = 0, max(1, round((end - start) / _TIME_BASE))
    for following in itertools.chain(frames, [None]):
        time = time_of(file, following) if following else end
        until = last if time > end - TIME_TOLERANCE else round((time - start) / _TIME_BASE)
        if until > now:
            frame = upright(shown, width, height, "yuv420p", **colours)
            frame.pts, frame.time_base = now, _TIME_BASE
            frame.pict_type = av.video.frame.PictureType.NONE
            durations[now], now = until - now, until
            yield from encoded(frame)
        if following is None or now == last:
            break
        shown = following
    yield from encoded(None)


def _encode_sound(
    file: InputContainer, out: OutputContainer, start: float, end: float
) -> Iterator[Packet]:
    """Yield the sound between two times as AAC packets. A file with no sound yields none."""
    if not (source := audio_track(file)):
        return
    layout = "mono" if source.channels == 1 else "stereo"
    stream = out.add_stream("aac", _SAMPLE_RATE, {"aac_coder": "fast"}, layout=layout)
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(source),
        graph.add("asetpts", f"PTS-({start_offset(file) + start:f})/TB"),
        # This drops what comes before the start, and fills gaps with silence.
        graph.add("aresample", f"{_SAMPLE_RATE}:async=1:min_hard_comp=0.02:first_pts=0"),
        graph.add("aformat", f"sample_fmts=fltp:channel_layouts={layout}"),
        graph.add("atrim", f"end={end - start:f}"),
        graph.add("abuffersink"),
    ).configure()

    def encoded(frame: av.AudioFrame | None) -> Iterator[Packet]:
        with contextlib.suppress(av.BlockingIOError, av.EOFError):
            graph.push(frame)
            while isinstance(ready := graph.pull(), av.AudioFrame):
                yield from stream.encode(ready)

    if start > 1:
        seek(file, video_track(file), start - 1)
    keep_only(file, source)
    for packet in file.demux(source):
        if time_of(file, packet) > end + 0.5:
            break
        with contextlib.suppress(av.InvalidDataError):
            for frame in source.decode(packet):
                if time_of(file, frame) + frame.samples / frame.sample_rate > start:
                    yield from encoded(frame)
    yield from encoded(None)
    yield from stream.encode()
