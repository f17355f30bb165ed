"""The `opends` export format: the table, videos and subtitles for the OpenDS-World harness."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]

from authoring.errors import InputError
from authoring.rules.text.words import collapse_spaces, pluralise
from authoring.solving import footage
from authoring.workspace import Workspace
from exports.cards import write_card
from exports.formats import AddEntry, ExportInfo
from exports.rows import columns, flat_row, open_csv
from schemas.sets import Entry
from schemas.trail import VideoAnchor

_SUBTITLES = pa.schema([("id", pa.string()), ("subtitle", pa.string())])


@contextmanager
def writer(info: ExportInfo, path: Path) -> Iterator[AddEntry]:
    """Write each entry's row, clip and subtitles into a folder, and then a README."""
    workspace, without_video = info.workspace, 0
    # A harness reads the table, so no cell is escaped: that would change an answer such as -40.
    names = columns(info, ("id", "question", "answer", "canary"))
    (path / "videos").mkdir()
    with (
        open_csv(path / "questions.csv", names) as write_row,
        (path / "subtitles.parquet").open("wb") as stream,
        pq.ParquetWriter(stream, _SUBTITLES) as subtitles,
    ):

        def add(entry: Entry, _json: bytes) -> None:
            nonlocal without_video
            write_row(flat_row(info, entry))
            if not (anchor := entry.draft.video):
                without_video += 1
                return
            clip = _clip(workspace, entry.id, anchor)
            shutil.copyfile(clip, path / "videos" / f"{entry.id}{clip.suffix}")
            subtitles.write_table(
                pa.table([[entry.id], [_subtitles(workspace, anchor)]], _SUBTITLES.names)
            )

        yield add
    write_card(
        info,
        path,
        "For the OpenDS-World harness: `BENCHMARK_DATASET_CSV` is questions.csv, "
        "`BENCHMARK_VIDEO_DIR` is videos, and `input_video_subtitles` is subtitles.parquet. In its "
        f"configuration, set `expected_count` to {info.count}, and remove any "
        "`input_video_id_width`.",
        f"**There is no video for {pluralise(without_video, 'question')}.** The harness wants one "
        "for every row, unless `input_video` is false."
        if without_video
        else "",
        "questions.csv is for programs. A spreadsheet may take its cells for formulas.",
    )


def _clip(workspace: Workspace, question_id: str, anchor: VideoAnchor) -> Path:
    """Return the file of a question's clip, cutting it from the stored video if need be."""
    if not (file := workspace.files.path(anchor.video.sha256)).exists():
        raise InputError(
            f"The video of question {question_id} is missing: {file}. Restore it from a backup, "
            "or choose a format without videos."
        )
    try:
        return footage.clip(workspace, anchor)
    except InputError as error:
        raise InputError(f"The video of question {question_id} cannot be cut. {error}") from error


def _subtitles(workspace: Workspace, anchor: VideoAnchor) -> str:
    """Return the clip's transcript in the harness's notation. The author's cues stay private."""
    start, end = anchor.start, anchor.end
    return "\n".join(
        f"[{max(cue.start - start, 0):.3f}s-{min(cue.end, end) - start:.3f}s] "
        f"{collapse_spaces(cue.what)}"
        for cue in footage.transcript(workspace, anchor.video.sha256)
        if cue.end > start and cue.start < end
    )
