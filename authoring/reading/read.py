"""This module turns any file into passages, with the reader for its format."""

import tempfile
from pathlib import Path

from authoring.errors import BacktrailError
from authoring.reading.extract import NO_SUBTITLES, READERS, Boundary, Extract
from authoring.reading.formats import HTML, PLAIN_TEXT, FileFormat, detect
from authoring.reading.isolation import extract_in_child
from authoring.reading.limits import SIZE
from authoring.rules.text.locators import time_range
from schemas.sources import Passage, Reading

# Starting a process takes longer than reading a small file of these formats.
_IN_PROCESS_FORMATS = {HTML, PLAIN_TEXT, "CSV", "TSV", "JSON", "GeoJSON", "SRT", "WebVTT", "ASS"}
_MAX_IN_PROCESS_BYTES = 2_000_000
STRUCTURED_FORMATS = {
    *(HTML, "MHTML", "EPUB", PLAIN_TEXT),
    *("Word", "PowerPoint", "OpenDocument text", "OpenDocument slides"),
}
"""The formats whose files have more structure than their passages and locators show."""


def read(content: bytes, *, name: str = "", media_type: str = "", speech: str = "") -> Reading:
    """Read a file's text. For an unreadable file, the result gives the format and a `problem`.

    `media_type` is a whole Content-Type, with any charset. It and `name` are only hints.
    `speech` is the model that listens to audio and video without subtitles.
    A file past one of the limits raises InputError.
    """
    SIZE.check(len(content))
    found = detect(content, name=name, media_type=media_type)
    extract = _extract(content, found, media_type)
    if extract.problems == [NO_SUBTITLES]:
        _add_transcript(content, speech, extract)
    problems = list(dict.fromkeys(extract.problems))
    if len(problems) > 3:
        problems[3:] = [f"And {len(problems) - 3:,} more."]
    if not problems and not extract.passages:
        problems = ["No text was found in it."]
    return Reading(
        format=found.name,
        modality=found.modality,
        title=" ".join(extract.title.split()),
        passages=tuple(Passage(text=text, locator=place) for text, place in extract.passages),
        problem=" ".join(problems),
    )


def read_structure(content: bytes, reading: Reading) -> list[Boundary]:
    """Read a file again, and return where the headings, lists and tables of its reading begin.

    Structure is never stored, so it changes no hash and old readings have it too. The list is empty
    if the file no longer gives passages of the same lengths.
    """
    extract = _extract(content, FileFormat(reading.format), "", keeps_structure=True)
    lengths = [len(passage.text) for passage in reading.passages]
    return extract.boundaries if [len(text) for text, _ in extract.passages] == lengths else []


def _extract(
    content: bytes, found: FileFormat, media_type: str, *, keeps_structure: bool = False
) -> Extract:
    """Run the reader for a file's format, in a child process unless the file is small and plain."""
    parsed = found.name in READERS or found.modality in ("audio", "video")
    if parsed and (found.name not in _IN_PROCESS_FORMATS or len(content) > _MAX_IN_PROCESS_BYTES):
        return extract_in_child(content, found, media_type, keeps_structure=keeps_structure)
    extract = Extract(media_type, keeps_structure=keeps_structure)
    extract.take(content, found)
    return extract


def _add_transcript(content: bytes, model: str, extract: Extract) -> None:
    """Transcribe a file's speech into the extract, or note why that could not be done."""
    from authoring.reading.speech import transcribe  # This import loads PyAV, which is slow.

    try:
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, "media")).write_bytes(content)
            cues = transcribe(path, model)
    except (BacktrailError, OSError) as error:
        extract.note(str(error))
        return
    for cue in cues:
        extract.add(cue.what, time_range(cue.start, cue.end))
    extract.problems = [] if cues else [NO_SUBTITLES, "No speech was heard in it."]
