"""This module makes a transcript from a video's subtitle track or from a subtitle file."""

from collections.abc import Iterable
from pathlib import Path

from av.subtitles.subtitle import AssSubtitle

from authoring.errors import InputError
from authoring.reading.extract import Extract
from authoring.reading.limits import PASSAGES, SIZE, TEXT, Budget
from authoring.reading.plain import decode_text, join_lines
from authoring.reading.subtitles import cues_in, without_markup
from authoring.reading.video.child import run_in_child
from authoring.reading.video.decoding import is_default, keep_only, open_video, time_of
from schemas.video import Cue

DEADLINE = 120


def embedded_subtitles(path: Path) -> list[Cue]:
    """Read the default text track, or else the first. Subtitles stored as pictures are skipped."""
    return _transcript(run_in_child(_track, str(path), deadline=DEADLINE))


def read_subtitles(content: bytes) -> list[Cue]:
    """Read the cues of an SRT, WebVTT or ASS file."""
    SIZE.check(len(content))
    if cues := _transcript(cues_in(decode_text(content, Extract()))):
        return cues
    raise InputError("No subtitles were found in this file. Choose an SRT, WebVTT or ASS file.")


def _track(path: str) -> list[tuple[str, float, float]]:
    """Return the text, start and end of each cue of a video. This runs in the child process."""
    cues, budget = [], Budget()
    with open_video(path) as file:
        tracks = [s for s in file.streams.subtitles if s.codec_context and s.codec.text_sub]
        if track := max(tracks, key=is_default, default=None):
            keep_only(file, track)
            for packet in file.demux(track):
                budget.spend(TEXT, packet.size)
                start = time_of(file, packet)
                end = start + float((packet.duration or 0) * (packet.time_base or 0))
                cues += [
                    (cue.dialogue.decode(errors="replace"), start, end)
                    for cue in (packet.decode() if packet.size else ())
                    if isinstance(cue, AssSubtitle)
                ]
    return cues


def _transcript(found: Iterable[tuple[str, float, float]]) -> list[Cue]:
    """Put cues in order, without the lines that scrolling captions repeat from the cue before."""
    cues: list[Cue] = []
    previous_lines: list[str] = []
    previous_end = 0.0
    for text, start, end in sorted(found, key=lambda cue: cue[1]):
        lines = [line for raw in without_markup(text).split("\n") if (line := raw.strip())]
        start, end = round(max(start, 0), 3), round(max(start, end, 0), 3)
        overlaps = (n for n in (3, 2, 1) if previous_lines and previous_lines[-n:] == lines[:n])
        repeated = next(overlaps, 0) if start <= previous_end + 0.02 else 0
        if new_text := join_lines("\n".join(lines[repeated:])):
            PASSAGES.check(len(cues) + 1)
            cues.append(Cue(start=start, end=end, what=new_text))
        elif repeated:
            cues[-1] = cues[-1].model_copy(update={"end": max(end, cues[-1].end)})
        previous_lines, previous_end = lines, end
    return cues
