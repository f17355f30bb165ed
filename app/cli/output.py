"""The result that a command returns, and the only code that writes to the terminal."""

import json
import re
import shlex
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import typer

if TYPE_CHECKING:
    from authoring.work.progress import WorkProgress
    from authoring.work.runner import OnProgress

DONE, REFUSED, WRONG_INPUT, INCONCLUSIVE = range(4)
"""The exit statuses, from 0 to 3."""

# Control characters and changes of direction, with which a text could redraw the screen.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Coloured(NamedTuple):
    """A line of output, with the name of the colour to print it in."""

    text: str
    colour: str


Line = str | Coloured


@dataclass(frozen=True)
class CommandResult:
    """A command's result: `fields` for --json, `lines` for people, and the exit status."""

    fields: dict[str, Any] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    status: int = DONE


def write(report: CommandResult, *, as_json: bool) -> None:
    """Print a command's result on standard output, as one JSON object or as lines of text."""
    if as_json:
        typer.echo(json.dumps(report.fields))
        return
    for line in report.lines:
        text, colour = (line, None) if isinstance(line, str) else line
        typer.secho(_escape_unsafe(text), fg=colour)


def note(text: str) -> None:
    """Print progress or an error on standard error."""
    typer.echo(_escape_unsafe(text), err=True)


def progress_notes() -> "OnProgress":
    """Return a function that reports a run's progress: each pause, and each twentieth of a step."""
    last_note = ""

    def report(progress: "WorkProgress") -> None:
        nonlocal last_note
        done, total = progress.done, progress.total
        if progress.pause_notice:
            text = progress.pause_notice
        elif total and not progress.stopped and done % max(1, total // 20) == 0:
            text = f"{progress.step} ({done:,} of {total:,} done)..."
        else:
            return
        if text != last_note:
            note(last_note := text)

    return report


def table(rows: list[tuple[str, ...]]) -> list[str]:
    """Return one line for each row, with the columns aligned.

    Only the last column should be wide.
    """
    rows = [tuple(" ".join(cell.split()) for cell in row) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def suggestion(*words: str) -> str:
    """Return a `backtrail` command line with these arguments, quoted for a shell."""
    return shlex.join(("backtrail", *words))


def _escape_unsafe(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)
