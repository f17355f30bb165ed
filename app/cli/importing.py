"""The `import` and `accept` commands, which add questions and their records from a file."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from app.cli.command import Invocation, SetName
from app.cli.output import DONE, INCONCLUSIVE, WRONG_INPUT, Coloured, CommandResult, Line
from authoring.errors import InputError
from authoring.rules.text.words import collapse_spaces, pluralise

Column = Annotated[str | None, Option(metavar="COLUMN", help="Its column, if not recognised.")]
_MAX_SKIPPED_LINES = 50


def import_(
    call: Invocation,
    file: Annotated[
        Path, Argument(help="CSV, TSV, XLSX, JSON, JSONL or Parquet; or a folder or a ZIP.")
    ],
    set_name: SetName,
    *,
    dry_run: Annotated[bool, Option("--dry-run", help="Preview, and add nothing.")] = False,
    question: Column = None,
    answer: Column = None,
    aliases: Column = None,
    topic: Column = None,
    addresses: Column = None,
    sheet: Annotated[str, Option(metavar="NAME", help="Which sheet, or file of a folder.")] = "",
    encoding: Annotated[str, Option(metavar="NAME", help="If the text comes out wrong.")] = "",
    save_sources: Annotated[
        bool, Option("--save-sources", help="Then save the set's addresses as sources.")
    ] = False,
) -> CommandResult:
    """Add questions that were written elsewhere."""
    from authoring.sets.imported_sources import save_addresses
    from authoring.sets.importing import import_questions
    from exports.incoming.columns import CHOOSABLE_ROLES
    from exports.incoming.import_reader import ImportChoices, open_import
    from exports.incoming.skipped import group_skipped_rows

    given = zip(CHOOSABLE_ROLES, (question, answer, aliases, topic, addresses), strict=True)
    choices = ImportChoices(
        {role: name for role, name in given if name is not None}, sheet, encoding
    )
    scope = (call.workspace, call.actor, set_name)
    with open_import(file, choices) as found:
        if found.problem:
            options = "--question COLUMN and --answer COLUMN" if found.layout else "--sheet NAME"
            raise InputError(f"{found.problem} Choose with {options}.")
        result = import_questions(*scope, found.questions(), dry_run=dry_run)
        preview = found.preview() if dry_run else []
    skipped = sorted(result.skipped.items())
    if not (result.count or skipped):
        raise InputError(f"{file} has no rows. It needs a question and an answer in each.")
    columns = found.columns
    lines: list[Line] = [f"The {role}: column {name!r}" for role, name in columns.items()]
    lines += found.notes
    lines += [f"Row {row}: {_shorten(d.question)} → {_shorten(d.answer)}" for row, d in preview]
    left_out = group_skipped_rows(result.skipped)
    lines += [
        Coloured(f"Skipped {rows}: {why}", "yellow") for rows, why in left_out[:_MAX_SKIPPED_LINES]
    ]
    if len(left_out) > _MAX_SKIPPED_LINES:
        lines.append(f"In all, {len(skipped):,} were skipped. --json lists them.")
    warnings = [*found.warnings, *result.warnings]
    lines += [Coloured(warning, "yellow") for warning in warnings]
    if result.count:
        verb = "Would import" if dry_run else "Imported"
        lines.append(f"{verb} {pluralise(result.count, 'question')} into {set_name}.")
    else:
        lines.append(result.why_empty)
    data = {
        "imported": result.count,
        "skipped": [{"row": row, "reason": why} for row, why in skipped],
        "dry_run": dry_run,
        "columns": columns,
        "notes": [*found.notes, *warnings],
        "preview": [{"row": n, "question": d.question, "answer": d.answer} for n, d in preview],
    }
    if not (result.count or result.already_in_set):
        return CommandResult(data | {"error": result.why_empty}, lines, WRONG_INPUT)
    failed = {}
    if save_sources and not dry_run:
        failed = (saved := save_addresses(*scope)).failed
        lines += [Coloured(f"Not saved: {url}: {why}", "yellow") for url, why in failed.items()]
        lines.append(f"Saved {pluralise(saved.count, 'source')}.")
        data["saved"] = saved.count
        data["not_saved"] = [{"url": url, "reason": why} for url, why in failed.items()]
    elif result.with_addresses:
        lines.append(f"With addresses, which --save-sources saves: {result.with_addresses:,}.")
    if result.with_history and not dry_run:
        lines.append(f"To let their check records count: {call.hint('accept', '--set', set_name)}")
    if result.count:
        next_step = (
            "the same without --dry-run" if dry_run else call.hint("check", "--set", set_name)
        )
        lines.append(f"Next: {next_step}")
    return CommandResult(data, lines, INCONCLUSIVE if failed else DONE)


def _shorten(text: str) -> str:
    return text if len(text := collapse_spaces(text)) <= 80 else f"{text[:79]}…"


def accept(
    call: Invocation,
    set_name: SetName,
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Default: all.")] = None,
) -> CommandResult:
    """Let the check records that came with imported questions count."""
    from authoring.sets.imported_records import accept_history

    count = accept_history(call.workspace, call.actor, set_name, ids or ())
    message = f"Accepted the records of {pluralise(count, 'question')}."
    return CommandResult(
        {"accepted": count}, [message if count else "No records wait to be accepted."]
    )
