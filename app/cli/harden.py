"""The `harden` command, which has the co-author edit a question until models fail it."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from app.cli.command import Invocation, QuestionId
from app.cli.output import (
    DONE,
    INCONCLUSIVE,
    REFUSED,
    Coloured,
    CommandResult,
    Line,
    progress_notes,
)
from app.cli.questions import question_lines, shown_fields, warning_fields, working_copy_notice
from authoring.rules.text.words import collapse_spaces, pluralise

if TYPE_CHECKING:
    from authoring.rules.coauthor.rounds import Round, Spending
    from authoring.work.progress import WorkProgress


def harden(
    call: Invocation,
    question_id: QuestionId,
    rounds: Annotated[int, Option(metavar="N", help="The most edits to ask for.")] = 5,
) -> CommandResult:
    """Have the co-author edit a question until models fail it, and store that as a revision."""
    from authoring.coauthor.hardening import harden_revision
    from authoring.questions.views import show

    report = progress_notes()

    def report_rounds(progress: "WorkProgress") -> None:
        if progress.step != "Probing":  # Each round would print a line for each of its probes.
            report(progress)

    run, is_stored = harden_revision(call.workspace, call.actor, question_id, rounds, report_rounds)
    view = show(call.workspace, call.actor, question_id)
    is_hard = run.outcome == "hard" and is_stored
    lines = [line for edit in run.rounds for line in _round_lines(edit)]
    lines += question_lines(view)
    lines.append(
        Coloured(f"Outcome:  {run.outcome}. {run.reason}", "green" if is_hard else "yellow")
    )
    lines.append(f"Spent:    {_spending_in_words(run.spending)}")
    if not is_stored and run.outcome != "hard":
        notice = (
            "Nothing was stored, because no draft passed every test, of which the hunt for a "
            "second answer is the last. You can restore a round in Write."
        )
        lines.append(Coloured(notice, "yellow"))
    elif not is_stored:
        notice = (
            "The question was changed while it was being hardened. That change is kept, and the "
            "result was not stored. Take it in Write, or harden the question again."
        )
        lines.append(Coloured(notice, "yellow"))
    if view.has_working_copy:
        lines.append(working_copy_notice([view.id]))
    if is_hard:
        lines.append(f"Next: {call.hint('check', view.id)}")
    fields = shown_fields(view) | {
        "warnings": warning_fields(call, view),
        "outcome": run.outcome,
        "reason": run.reason,
        "stored": is_stored,
        "rounds": [_round_fields(edit) for edit in run.rounds],
        **asdict(run.spending),
    }
    return CommandResult(
        fields, lines, DONE if is_hard else INCONCLUSIVE if run.can_resume else REFUSED
    )


def _round_lines(edit: "Round") -> list[Line]:
    parts = {
        "Gave way:": edit.gave_way.text,
        "Edit:": edit.draft.question if edit.draft else "",
        f"{edit.status.capitalize()}:": edit.why,
        "Then:": edit.then,
    }
    rows = (f"  {label:<10}{collapse_spaces(text)}" for label, text in parts.items() if text)
    return [f"Round {edit.number}", *rows]


def _round_fields(edit: "Round") -> dict[str, Any]:
    return {
        "number": edit.number,
        "gave_way": edit.gave_way.text,
        "question": edit.draft.question if edit.draft else None,
        "answer": edit.draft.answer if edit.draft else None,
        "status": edit.status,
        "why": edit.why,
        "cost": edit.spending.cost,
    }


def _spending_in_words(spending: "Spending") -> str:
    tokens = pluralise(spending.input_tokens + spending.output_tokens, "token")
    cost = "at an unknown price" if spending.cost is None else f"${spending.cost:,.2f}"
    return f"{pluralise(spending.calls, 'call')}, {tokens}, {cost}"
