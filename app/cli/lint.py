"""The `lint` command, which checks a question's wording."""

from typing import Annotated

from typer import Argument, Option

from app.cli.command import Invocation
from app.cli.output import DONE, REFUSED, Coloured, CommandResult, Line
from authoring.errors import InputError


def lint(
    call: Invocation,
    question_id: Annotated[
        str | None, Argument(metavar="[ID]", help="The question's id, from 'list'.")
    ] = None,
    question: Annotated[str | None, Option(help="A text to check, in place of an id.")] = None,
    answer: Annotated[str | None, Option(help="Its answer.")] = None,
    hide: Annotated[
        list[str] | None, Option(metavar="NAME", help="A name that it must not say. Repeatable.")
    ] = None,
) -> CommandResult:
    """Check wording for leaks and other faults. Exits with 1 if anything blocks."""
    from authoring.questions.wording_checks import lint_question, lint_text

    if question_id is None and question is not None and answer is not None:
        findings = lint_text(question, answer, hide or ())
    elif question_id is not None and question is None and answer is None and not hide:
        findings = lint_question(call.workspace, call.actor, question_id)
    else:
        raise InputError("Give either an id, or --question and --answer with any --hide.")
    lines: list[Line] = [
        Coloured(f"Blocks: {finding.message}", "red")
        if finding.blocks_release
        else Coloured(
            f"{'Dismissed' if finding.blocking else 'Warning'}: {finding.message}", "yellow"
        )
        for finding in findings
    ]
    rows = [
        {
            "code": finding.code,
            "blocking": finding.blocks_release,
            "message": finding.message,
            "span": finding.span,
        }
        for finding in findings
    ]
    status = REFUSED if any(finding.blocks_release for finding in findings) else DONE
    return CommandResult(
        {"findings": rows}, list(dict.fromkeys(lines)) or ["Nothing to reword."], status
    )
