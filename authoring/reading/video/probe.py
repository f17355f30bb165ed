"""This module finds a video's length, size and other properties without reading all of it."""

import contextlib
from array import array
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer
from av.stream import Discard

from authoring.errors import InputError
from authoring.reading.video.child import run_in_child
from authoring.reading.video.decoding import (
    CUT_OFF,
    UprightScaler,
    audio_track,
    frames_from,
    open_video,
    seek,
    start_offset,
    time_of,
    video_track,
)

DEADLINE = 60
_SOUND_SAMPLES, _SAMPLE_SECONDS = 60, 2
_SILENCE = 16  # Samples up to this level, out of 32,768 (-66 dB), count as silence.
_PLAYABLE_PICTURES = {"h264", "vp8", "vp9", "av1"}
_PLAYABLE_SOUNDS = {"aac", "mp3", "opus", "vorbis", "flac"}


class Probe(NamedTuple):
    """The properties of a video file. The width and height are those of the upright picture."""

    seconds: float
    width: int
    height: int
    has_sound: bool
    playable: bool
    title: str


def probe(path: Path) -> Probe:
    """Describe a video, with its upright size. `playable` means that Chromium plays it as it is."""
    return Probe(*run_in_child(_probe, str(path), deadline=DEADLINE))


def _probe(path: str) -> Probe:
    with open_video(path) as file:
        picture = video_track(file)
        seconds = checked_duration(file, picture)
        upright = UprightScaler(picture, next(frames_from(file, picture, 0)))
        tags = {name.lower(): value for name, value in file.metadata.items()}
        title = " ".join(tags.get("title", "")[:1000].split())
        playable = is_playable(file, picture)
        return Probe(
            seconds, upright.width, upright.height, _has_sound(file, seconds), playable, title
        )


def checked_duration(file: InputContainer, picture: av.VideoStream) -> float:
    """Return the video's length in seconds. A file that holds less than it claims is refused."""
    for stream in (picture, *file.streams.audio):
        if (index := stream.index_entries) and index[-1].pos + index[-1].size > (file.size or 0):
            raise InputError(CUT_OFF.format("its data stops early"))
    stated = (file.duration or 0) / av.time_base
    # Containers differ on whether their duration counts from zero or from the first frame.
    expected = stated - max(start_offset(file), 0)
    end = 0.0
    for start in (max(expected - 10, 0), -1):
        seek(file, picture, start)
        for packet in file.demux():
            if packet.size:
                lasts = float((packet.duration or 0) * (packet.time_base or 0))
                end = max(end, time_of(file, packet) + lasts)
        if end:
            break
    # An MP4's index has vouched for it, and its last frame may stay on screen for long.
    if "mp4" in file.format.name and picture.frames and end:
        return round(min(stated, max(end, expected)) or end, 3)
    if "avi" in file.format.name:  # FFmpeg shrinks the duration to fit what is left
        expected = float(picture.frames * (picture.time_base or 0))
    if not end or end < expected - 1:
        raise InputError(CUT_OFF.format(f"it stops after {end:.0f} of {expected:.0f} seconds"))
    return round(min(stated, end) if stated > end - 1 else end, 3)


def is_playable(file: InputContainer, picture: av.VideoStream) -> bool:
    """Tell whether Chromium can play and seek in the file as it is."""
    codec = picture.codec_context.codec.canonical_name
    sounds = {s.codec_context and s.codec_context.codec.canonical_name for s in file.streams.audio}
    return (
        bool({"mp4", "webm"} & set(file.format.name.split(",")))
        and codec in _PLAYABLE_PICTURES
        and (codec != "h264" or picture.pix_fmt in ("yuv420p", "yuvj420p"))
        and sounds <= _PLAYABLE_SOUNDS
        # A player cannot seek without a duration, and its clock must agree with ours.
        and bool(file.duration)
        and abs(start_offset(file)) < 0.1
    )


def _has_sound(file: InputContainer, seconds: float) -> bool:
    """Tell whether there is sound, by decoding all of a short track or samples of a long one."""
    if not (sound := audio_track(file)):
        return False
    sound.discard = Discard.default
    short = seconds <= _SOUND_SAMPLES * _SAMPLE_SECONDS
    for start in [0] if short else (seconds * n / _SOUND_SAMPLES for n in range(_SOUND_SAMPLES)):
        seek(file, video_track(file), start or -1)
        resampler = av.AudioResampler("s16")
        for packet in file.demux(sound):
            if not short and time_of(file, packet) > start + _SAMPLE_SECONDS:
                break
            if time_of(file, packet) < start:
                continue
            with contextlib.suppress(ValueError):  # a damaged packet, or a change of format
                for frame in (f for raw in sound.decode(packet) for f in resampler.resample(raw)):
                    count = frame.samples * frame.layout.nb_channels
                    levels = array("h", bytes(frame.planes[0])[: 2 * count])
                    if max(levels, default=0) > _SILENCE:
                        return True
    return False
