"""The `report race` and `report summary` commands, which score reports against references."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from app.cli.command import Invocation, SetName
from app.cli.output import DONE, INCONCLUSIVE, CommandResult, Line, progress_notes, table
from authoring.errors import InputError
from authoring.rules.text.words import pluralise

if TYPE_CHECKING:
    from authoring.reports.race import Board, Entrant


def race(
    call: Invocation,
    set_name: SetName,
    system: Annotated[str | None, Option(metavar="NAME", help="Default: every system.")] = None,
    both_orders: Annotated[
        bool, Option("--both-orders", help="Also judge with the reference first, and average.")
    ] = False,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write one system's scores by task, as JSONL.")
    ] = None,
) -> CommandResult:
    """Have the judge score each report against its task's reference."""
    from authoring.atomic_files import atomic_write
    from authoring.reports.race_files import results_file
    from authoring.reports.race_runs import leaderboard, run_race

    here = (call.workspace, call.actor, set_name, system)
    if out and len(leaderboard(*here).entrants) > 1:
        raise InputError("--out holds one system's scores. Name the system with --system.")
    if out and (out.is_dir() or out.resolve().parent == call.workspace.root):
        raise InputError(f"{out} is a folder, or belongs to the workspace. Name another file.")
    ran = run_race(*here, both_orders=both_orders, on_progress=progress_notes())
    board = ran.board
    if out:
        with atomic_write(out) as stream:
            stream.write(results_file(board, board.entrants[0]).encode())
    systems = [_fields(entrant) for entrant in board.entrants]
    fields = {"judge": board.judge, "both_orders": both_orders, "judged": ran.judged}
    fields |= {"unapproved": board.unapproved, "stopped": ran.stopped, "systems": systems}
    lines = [*_lines(board), *filter(None, [ran.stopped, ran.warning])]
    if not (ran.judged or ran.stopped or any(entrant.scores for entrant in board.entrants)):
        raise InputError(
            "No report could be scored. "
            f"{next(r.reason for e in board.entrants for r in e.results if r.report)} "
            "Add that in the app, or with 'backtrail report import'."
        )
    is_open = any(result.due for entrant in board.entrants for result in entrant.results)
    status = INCONCLUSIVE if is_open else DONE
    return CommandResult(fields, lines, status)


def summary(
    call: Invocation,
    file: Annotated[Path, Argument(metavar="FILE", help="JSON Lines of RACE scores, by task.")],
) -> CommandResult:
    """Total a file of per-task RACE scores."""
    from authoring.reports.race import title
    from authoring.reports.race_files import summarise

    found = summarise(file)
    judge = f"Judge: {found.judge or 'not named in the file'}"
    lines: list[Line] = [
        *table([(title(name), f"{value:.4f}") for name, value in found.mean.items()]),
        f"Mean of {pluralise(found.tasks, 'task')} · {judge} · 0.5 = the reference",
        *(f"Not in the mean: line {line['row']}: {line['reason']}" for line in found.unscored),
    ]
    fields = {"tasks": found.tasks, **found.mean, "judge": found.judge, "unscored": found.unscored}
    return CommandResult(fields, lines)


def _fields(entrant: "Entrant") -> dict[str, Any]:
    """Return one system's scores as the fields that --json prints."""
    from authoring.reports.race import MEASURES

    return {
        "system": entrant.system,
        "tasks": len(entrant.scores),
        **dict.fromkeys(MEASURES),
        **entrant.mean,
        "with_zeros": entrant.with_zeros,
        "order_effect": entrant.order_effect,
        "topics": entrant.topics,
        "unscored": [
            {"id": r.task.id, "status": r.status, "reason": r.reason} for r in entrant.unscored
        ],
    }


def _tasks(ids: list[str]) -> str:
    """Name up to ten tasks by id, and say how many more there are."""
    more = f" and {len(ids) - 10:,} more, listed by --json" if len(ids) > 10 else ""
    noun = "tasks" if len(ids) > 1 else "task"
    return f"{noun} {', '.join(ids[:10])}{more}"


def _lines(board: "Board") -> list[Line]:
    """Return the leaderboard as lines of text, followed by why any reports were not scored."""
    from authoring.reports.race import MEASURES, points, title

    rows = [("System", *map(title, MEASURES), "Scored")]
    unscored: dict[tuple[str, str, str], list[str]] = {}
    for entrant in board.entrants:
        mean, scored = entrant.mean, f"{len(entrant.scores):,} of {len(entrant.results):,}"
        rows.append((entrant.system, *(points(mean.get(name)) for name in MEASURES), scored))
        for result in entrant.unscored:
            why = entrant.system, result.status.replace("_", " "), result.reason
            unscored.setdefault(why, []).append(str(result.task.id))
    unapproved = f"{pluralise(board.unapproved, 'task')} not approved by a reviewer."
    return [
        *table(rows),
        board.scale,
        *([unapproved] if board.unapproved else []),
        *(
            f"{system}, {state} ({_tasks(ids)}): {reason}"
            for (system, state, reason), ids in unscored.items()
        ),
    ]
