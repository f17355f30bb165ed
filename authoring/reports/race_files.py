"""Files of per-task RACE scores, as DeepResearch Bench's `raw_results.jsonl`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from authoring.errors import InputError
from authoring.reading import jsonl
from authoring.reports.race import MEASURES, Board, Entrant, Scores, mean_of


@dataclass(frozen=True)
class Summary:
    """The mean scores in a results file, with the rows that have no score."""

    tasks: int
    """The number of tasks that were scored, over which `mean` is taken."""
    mean: Scores
    unscored: list[dict[str, Any]]
    judge: str


def results_file(board: Board, entrant: Entrant) -> str:
    """Return a system's results as JSONL, with a row for every task.

    A task that was not scored has an `error` in place of numbers.
    """
    about = {"system": entrant.system, "judge": board.judge, "both_orders": board.both_orders}
    rows = (
        {
            "id": result.task.id,
            "prompt": result.task.prompt,
            **entrant.scores.get(result.task.id, {}),
            **({"error": result.reason} if result.reason else {}),
            **about,
        }
        for result in entrant.results
    )
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def summarise(path: Path) -> Summary:
    """Average a file of per-task scores, which must all be of one system and one judge."""
    scored: list[Scores] = []
    unscored: list[dict[str, Any]] = []
    lines: dict[str, int] = {}
    about: dict[str, str] = {}
    for number, row in jsonl.rows(path):
        where = f"{path}, line {number}"
        if isinstance(row, str):
            raise InputError(f"{where}: {row}. Mend or remove that line.")
        for name in ("system", "judge"):
            if (value := _text(row.get(name))) and about.setdefault(name, value) != value:
                raise InputError(
                    f"{where}: its {name} is {value!r}, but earlier lines have {about[name]!r}. "
                    f"Their scores cannot be averaged: give each {name} its own file."
                )
        if (task := _text(row.get("id"))) and lines.setdefault(task, number) != number:
            raise InputError(
                f"{where}: task {task} is also on line {lines[task]}, and would count twice. "
                "Remove one of them."
            )
        absent = [name for name in MEASURES if not _text(row.get(name))]
        if reason := _text(row.get("error") or "") or (absent and f"no {', '.join(absent)}"):
            unscored.append({"row": number, "id": task, "reason": reason})
        else:
            scored.append({name: _share(row[name], name, where) for name in MEASURES})
    if not scored:
        why = (
            f" Line {unscored[0]['row']}: {unscored[0]['reason'].rstrip('.')}." if unscored else ""
        )
        raise InputError(
            f"{path} holds no scored task.{why} Give a file with {', '.join(MEASURES)} on each "
            "line, such as 'backtrail report race --out' writes."
        )
    return Summary(len(scored), mean_of(scored), unscored, about.get("judge", ""))


def _text(value: object) -> str:
    return "" if value is None else str(value).strip()


def _share(value: object, name: str, where: str) -> float:
    try:
        share = float(_text(value))
    except ValueError:
        raise InputError(
            f"{where}: {name} is {_text(value)[:40]!r}. Write a number from 0 to 1, such as 0.42."
        ) from None
    if not 0 <= share <= 1:
        raise InputError(
            f"{where}: {name} is {share:g}, but scores in a file run from 0 to 1, where 0.5 is "
            "the reference. If these are out of 100, divide them by 100."
        )
    return share
