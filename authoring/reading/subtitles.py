"""This module reads SRT, WebVTT and ASS subtitles, with one passage for each cue."""

import itertools
import re
from collections.abc import Iterator

from authoring.reading.extract import Extract
from authoring.reading.plain import decode_text, join_lines
from authoring.rules.text.entities import unescape
from authoring.rules.text.locators import time_range

_TIME = r"((?:\d{1,3}:)?\d\d?:\d\d?(?:[.,]\d{1,9})?)"
_TIMING = re.compile(
    rf"^(?:[ \t]*\d+[ \t]*\n\n?)?[ \t]*{_TIME}[^\S\n]*-->[^\S\n]*{_TIME}.*", re.MULTILINE
)
_DIALOGUE = re.compile(rf"^Dialogue:[^,\n]*,{_TIME},{_TIME},(?:[^,\n]*,){{6}}(.*)", re.MULTILINE)
_MARKUP = re.compile(r"<rt>[^<]*|</?[a-zA-Z][^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")


def read_subtitles(content: bytes, extract: Extract) -> None:
    for text, start, end in cues_in(decode_text(content, extract)):
        add_cue(text, start, end, extract)


def cues_in(text: str) -> Iterator[tuple[str, float, float]]:
    """Yield each cue's text, still with its markup, and its start and end in seconds."""
    is_vtt = text.lstrip().startswith("WEBVTT")
    for line in _DIALOGUE.finditer(text):
        yield line[3], _seconds(line[1]), _seconds(line[2])
    for timing, following in itertools.pairwise(itertools.chain(_TIMING.finditer(text), [None])):
        if timing:
            body = text[timing.end() : following.start() if following else None]
            # After a blank line comes a note or the next cue's name, or in SRT more of the cue.
            if is_vtt:
                # Automatic captions open with a line of one space.
                body = re.split(r"\n[ \t]*\n", body.removeprefix("\n "))[0]
            yield body, _seconds(timing[1]), _seconds(timing[2])


def add_cue(text: str, start: float, end: float, extract: Extract) -> None:
    extract.add(join_lines(without_markup(text)), time_range(start, end))


def without_markup(text: str) -> str:
    return unescape(re.sub(r"\\[Nnh]", "\n", _MARKUP.sub("", text)))


def _seconds(time: str) -> float:
    parts = reversed(time.replace(",", ".").split(":"))
    return sum(float(part) * unit for part, unit in zip(parts, (1, 60, 3600), strict=False))
