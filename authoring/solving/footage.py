"""The transcript, frames and clip that are derived from a stored video and shown to solvers."""

import hashlib
from pathlib import Path

from pydantic import TypeAdapter

from authoring.atomic_files import atomic_write
from authoring.rules.text.locators import time_range
from authoring.workspace import Workspace
from schemas.trail import VideoAnchor
from schemas.video import Cue

_CUES = TypeAdapter(list[Cue])
_FRAMES, _FRAME_WIDTH = 12, 768


def transcript(workspace: Workspace, sha256: str) -> list[Cue]:
    """Return the stored transcript of the video with this hash, or an empty list."""
    path = workspace.files.derived(sha256, "transcript.json")
    return _CUES.validate_json(path.read_bytes()) if path.exists() else []


def transcript_hash(workspace: Workspace, sha256: str) -> str:
    """Return the SHA-256 of a video's stored transcript, or an empty text if it has none."""
    path = workspace.files.derived(sha256, "transcript.json")
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else ""


def write_transcript(workspace: Workspace, sha256: str, lines: list[Cue]) -> None:
    with atomic_write(workspace.files.derived(sha256, "transcript.json")) as stream:
        stream.write(_CUES.dump_json(lines))


def clip_transcript(workspace: Workspace, anchor: VideoAnchor) -> str:
    """Return the clip's transcript, timed from the clip's start, with the author's heard cue."""
    lines = transcript(workspace, anchor.video.sha256)
    if anchor.heard and all(anchor.heard.what != line.what for line in lines):
        lines = sorted([*lines, anchor.heard], key=lambda line: line.start)
    return "\n".join(
        f"[{time_range(line.start - anchor.start, line.end - anchor.start)}] {line.what}"
        for line in lines
        if line.end > anchor.start and line.start < anchor.end
    )


def stills(workspace: Workspace, anchor: VideoAnchor) -> list[bytes]:
    """Return frames spread evenly over the clip, and the seen cue's so that it is not missed."""
    from authoring.reading.video.frames import frame

    step = (anchor.end - anchor.start) / _FRAMES
    times = {anchor.start + step * (n + 0.5) for n in range(_FRAMES)}
    times |= {anchor.seen.start} if anchor.seen else set()
    path = workspace.files.path(anchor.video.sha256)
    return [frame(path, time, width=_FRAME_WIDTH) for time in sorted(times)]


def clip(workspace: Workspace, anchor: VideoAnchor) -> Path:
    """Return the path of the solvers' copy of the clip, which has no title, tags or subtitles.

    The file is made when it is first asked for.
    """
    from authoring.reading.video.clips import write_clip

    sha256 = anchor.video.sha256
    path = workspace.files.derived(sha256, f"clip-{anchor.start:.3f}-{anchor.end:.3f}.mp4")
    if not path.exists():
        write_clip(workspace.files.path(sha256), path, anchor.start, anchor.end)
    return path
