"""The `add` command, which turns outlines into questions."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from app.cli.command import Invocation, SetName
from app.cli.output import (
    DONE,
    INCONCLUSIVE,
    REFUSED,
    WRONG_INPUT,
    Coloured,
    CommandResult,
    Line,
    note,
)
from app.cli.questions import shown_fields, warning_fields, warning_lines, working_copy_notice
from authoring.errors import InputError
from authoring.rules.text.words import collapse_spaces, pluralise

if TYPE_CHECKING:
    from authoring.outlines.adding import AddedOutline
    from schemas.outline import Outline

_VERBS = {
    "added": ("Added", "Would add"),
    "replaced": ("Replaced", "Would replace"),
    "unchanged": ("Already has", "Already has"),
}
"""For each outcome, what is said of it in a real run and in a dry run."""


def add(
    call: Invocation,
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Each holds an outline, or one a line.")
    ],
    set_name: SetName,
    *,
    replace: Annotated[
        str | None, Option(metavar="ID", help="Merge one outline into this question.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Verify, and store no question.")] = False,
) -> CommandResult:
    """Turn outlines into questions. Exits with 1 if one has a problem, though it is stored."""
    from authoring.outlines.adding import add_outline

    entries = [(file, *entry) for file in files for entry in _read(file)]
    if replace is not None and len(entries) > 1:
        raise InputError(f"--replace takes one outline, and there are {len(entries)}. Give one.")
    results: list[AddedOutline] = []
    skipped, errors = [], []
    for file, line, outline in entries:
        try:
            if isinstance(outline, str):
                raise InputError(outline)
            scope = (call.workspace, call.actor, set_name)
            results.append(
                add_outline(*scope, outline, file.parent, replace_id=replace, dry_run=dry_run)
            )
        except InputError as error:
            skipped.append({"file": str(file), "line": line, "reason": str(error)})
            errors.append(f"{file}, line {line}: {error}" if line else f"{file}: {error}")
            note(errors[-1])
    questions: list[dict[str, Any]] = []
    lines: list[Line] = []
    for result in results:
        warnings = warning_fields(call, result.view)
        questions.append(_fields(result) | {"warnings": warnings})
        lines += _lines(result, warnings, dry_run=dry_run)
    fields = {"questions": questions, "skipped": skipped, "dry_run": dry_run}
    codes = {problem.code for result in results for problem in result.compiled.problems}
    if errors:
        return CommandResult(fields | {"error": "\n".join(errors)}, lines, WRONG_INPUT)
    if not dry_run:
        mend = call.hint("add", "FILE", "--set", set_name, "--replace", "ID")
        check = call.hint("check", "--set", set_name)
        lines.append(f"Next: mend the outline, then {mend}" if codes else f"Next: {check}")
    return CommandResult(fields, lines, _status(results))


def _read(file: Path) -> list[tuple[int | None, "Outline | str"]]:
    from authoring.outlines.reading import outlines_in

    try:
        return outlines_in(file)
    except InputError as error:
        return [(None, str(error))]


def _status(results: list["AddedOutline"]) -> int:
    """Return 3 if every outline with a problem needed a graph that was down, and else 1 or 0."""
    from authoring.outlines.problems import GRAPH_NOT_ASKED

    codes = [{problem.code for problem in result.compiled.problems} for result in results]
    if not any(codes):
        return DONE
    return INCONCLUSIVE if all(GRAPH_NOT_ASKED in some for some in codes if some) else REFUSED


def _fields(result: "AddedOutline") -> dict[str, Any]:
    return {
        **shown_fields(result.view),
        "id": result.view.id or None,
        "outcome": result.outcome,
        "problems": list(map(asdict, result.compiled.problems)),
        "proposed": list(map(asdict, result.compiled.proposed)),
    }


def _lines(result: "AddedOutline", warnings: list[dict[str, str]], *, dry_run: bool) -> list[Line]:
    view, problems = result.view, result.compiled.problems
    done, would_do = _VERBS[result.outcome]
    heading = f"{would_do if dry_run else done} {view.id}".strip()
    verdict = pluralise(len(problems), "problem") if problems else "no problem"
    lines: list[Line] = [f"{heading}, with {verdict}: {collapse_spaces(view.draft.question)}"]
    for problem in problems:
        where = f"Clue {problem.clue}: " if problem.clue else ""
        lines.append(Coloured(f"  {where}{collapse_spaces(problem.message)}", "red"))
    lines += warning_lines(warnings)
    lines += [
        f"  Proposed for clue {one.clue}, from {one.source}: “{collapse_spaces(one.quote)}”"
        for one in result.compiled.proposed
    ]
    if view.has_working_copy:
        lines.append(working_copy_notice([view.id]))
    return lines
