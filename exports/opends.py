"""`opends`: the table, videos and subtitles that the OpenDS-World harness reads."""

import shutil
from pathlib import Path

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]

from authoring.errors import InputError
from authoring.releases.bundle import Bundle
from authoring.rules.text.words import counted, squeeze
from authoring.solving import footage
from authoring.workspace import Workspace
from exports.cards import write_card
from exports.rows import columns, rows, write_csv
from schemas.trail import VideoAnchor

_SUBTITLES = pa.schema([("id", pa.string()), ("subtitle", pa.string())])


def write(bundle: Bundle, path: Path) -> None:
    workspace, bare = bundle.workspace, 0
    # A harness reads it, so no cell is guarded: that would change an answer such as -40.
    names = columns(bundle, ("id", "question", "answer", "canary"))
    write_csv(path / "questions.csv", names, rows(bundle))
    (path / "videos").mkdir()
    with (
        (path / "subtitles.parquet").open("wb") as stream,
        pq.ParquetWriter(stream, _SUBTITLES) as subtitles,
    ):
        for entry in bundle.entries:
            if not (anchor := entry.draft.video):
                bare += 1
                continue
            clip = _clip(workspace, entry.id, anchor)
            shutil.copyfile(clip, path / "videos" / f"{entry.id}{clip.suffix}")
            subtitles.write_table(
                pa.table([[entry.id], [_said(workspace, anchor)]], _SUBTITLES.names)
            )
    write_card(
        bundle,
        path,
        "For the OpenDS-World harness: `BENCHMARK_DATASET_CSV` is questions.csv, "
        "`BENCHMARK_VIDEO_DIR` is videos, and `input_video_subtitles` is subtitles.parquet. In its "
        f"configuration, set `expected_count` to {len(bundle.entries)}, and remove any "
        "`input_video_id_width`.",
        f"**There is no video for {counted(bare, 'question')}.** The harness wants one for every "
        "row, unless `input_video` is false." * bool(bare),
        "questions.csv is for programs. A spreadsheet may take its cells for formulas.",
    )


def _clip(workspace: Workspace, question_id: str, anchor: VideoAnchor) -> Path:
    if not (file := workspace.files.path(anchor.video.sha256)).exists():
        raise InputError(
            f"The video of question {question_id} is missing: {file}. Restore it from a backup, "
            "or choose a format without videos."
        )
    try:
        return footage.clip(workspace, anchor)
    except InputError as error:
        raise InputError(f"The video of question {question_id} cannot be cut. {error}") from error


def _said(workspace: Workspace, anchor: VideoAnchor) -> str:
    """The clip's transcript, in the harness's notation. The author's cues stay private."""
    start, end = anchor.start, anchor.end
    return "\n".join(
        f"[{max(cue.start - start, 0):.3f}s-{min(cue.end, end) - start:.3f}s] {squeeze(cue.what)}"
        for cue in footage.transcript(workspace, anchor.video.sha256)
        if cue.end > start and cue.start < end
    )
