"""The `grade` command, which grades answers that were collected elsewhere."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument

from app.cli.command import Invocation
from app.cli.output import DONE, INCONCLUSIVE, CommandResult, Line, table


def grade(
    call: Invocation,
    file: Annotated[Path, Argument(help="JSON Lines, with question, gold and candidate on each.")],
) -> CommandResult:
    """Grade answers by rules, and by the workspace's judge if one is set."""
    from authoring.checks.judge_calls import grade_file

    verdicts = grade_file(call.root, file)
    grades = [verdict.grade for verdict in verdicts.values()]
    failed = [{"row": row, "reason": v.reason} for row, v in verdicts.items() if v.reason]
    rows = [(str(row), v.grade, v.reason or v.candidate) for row, v in verdicts.items()]
    total = ", ".join(f"{count:,} {name}" for name, count in sorted(Counter(grades).items()))
    lines: list[Line] = [*table([*rows]), f"{total}."]
    return CommandResult(
        {"verdicts": grades, "not_graded": failed}, lines, INCONCLUSIVE if failed else DONE
    )
