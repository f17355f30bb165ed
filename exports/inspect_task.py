"""The `inspect` export format: the samples and a task for the Inspect AI evaluation framework."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from exports.cards import add_script, missing_videos_warning, write_card
from exports.formats import AddEntry, ExportInfo
from exports.rows import flat_row, open_json_lines
from schemas.sets import Entry


@contextmanager
def writer(info: ExportInfo, path: Path) -> Iterator[AddEntry]:
    """Write a sample for each entry into a folder, and then the task's script and a README."""
    with_video = 0
    with open_json_lines(path / "questions.jsonl") as write_line:

        def add(entry: Entry, _json: bytes) -> None:
            nonlocal with_video
            with_video += bool(entry.draft.video)
            write_line(json.dumps(_sample(flat_row(info, entry)), ensure_ascii=False))

        yield add
    add_script(path, "task.py")
    write_card(
        info,
        path,
        missing_videos_warning(with_video),
        "    inspect eval task.py --model PROVIDER/NAME --model-role grader=PROVIDER/NAME",
        "The task gives the model no tools: to let it browse, pass your own `--solver`.",
        "An exact match is correct. The grader, by default the model itself, decides the rest."
        if info.answers
        else "Nothing is scored. Send the log to whoever holds the answers.",
    )


def _sample(row: dict[str, Any]) -> dict[str, Any]:
    """Turn a flat row into an Inspect sample. The columns left over become its metadata."""
    sample = {"id": row.pop("id"), "input": row.pop("question")}
    if "answer" in row:
        sample["target"] = [row.pop("answer"), *row.pop("aliases")]
    return {**sample, "metadata": row}
