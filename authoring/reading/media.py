"""This module reads the subtitles inside audio and video files.

`speech.py` handles those with none.
"""

import io

import av
from av.subtitles.subtitle import AssSubtitle

from authoring.reading.extract import NO_SUBTITLES, Extract, UnreadableFileError
from authoring.reading.subtitles import add_cue


def read_media(content: bytes, extract: Extract) -> None:
    cues: dict[tuple[str, float, float], int] = {}
    # A playlist could name other files and addresses, so no protocol is allowed.
    options = {"protocol_whitelist": "none"}
    with av.open(io.BytesIO(content), "r", options=options, metadata_errors="replace") as file:
        extract.title = file.metadata.get("title", "")
        for packet in file.demux(*file.streams.subtitles) if file.streams.subtitles else ():
            if packet.pts is None or packet.time_base is None:
                continue
            start = float(packet.pts * packet.time_base)
            end = start + float((packet.duration or 0) * packet.time_base)
            for cue in packet.decode():
                if isinstance(cue, AssSubtitle):
                    text = cue.dialogue.decode(errors="replace")
                    cues.setdefault((text, start, end), packet.stream.index)
    if not cues:
        raise UnreadableFileError(NO_SUBTITLES)
    # One track after another, so that a quote can run on from cue to cue.
    for text, start, end in sorted(cues, key=cues.__getitem__):
        add_cue(text, start, end, extract)
