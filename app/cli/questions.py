"""The `resolve`, `list`, `show` and `edit` commands, for finding items and working on questions."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from app.cli.command import Invocation, QuestionId, SetName
from app.cli.lost_passes import lost_passes_notice
from app.cli.output import Coloured, CommandResult, Line, table
from authoring.errors import InputError
from authoring.rules.text.words import collapse_spaces, pluralise

if TYPE_CHECKING:
    from authoring.questions.views import QuestionView
    from authoring.rules.tracing.solves import Solve

_COLOURS = {"passed": "green", "waived": "green", "failed": "red", "inconclusive": "yellow"}


def resolve(
    call: Invocation,
    text: Annotated[str, Argument(help="A name, a sentence, an item id or an address.")],
) -> CommandResult:
    """Find the items that a text may mean, likeliest first."""
    from authoring.anchors.resolve import resolve

    items = resolve(call.workspace, call.actor, text)
    rows = table(
        [(i.id, i.label, pluralise(i.sitelinks, "sitelink"), i.description) for i in items]
    )
    return CommandResult(
        {"items": [item.model_dump(exclude={"kind"}) for item in items]},
        [*rows] or ["The graph has no such item. Try another spelling, or an id such as Q42."],
    )


def list_(
    call: Invocation,
    set_name: SetName,
    search: Annotated[str, Option(help="Only those whose id, text or answer holds this.")] = "",
) -> CommandResult:
    """List a set's questions, with their answers."""
    from authoring.questions.views import ids_with_working_copy, list_questions

    found = list_questions(call.workspace, call.actor, set_name, search, reveal=True)
    edited = ids_with_working_copy(call.workspace, call.actor, set_name)
    lines: list[Line] = [
        *table([(row.id, row.stage, f"{row.question} → {row.answer}") for row in found])
    ]
    if edited:
        lines.append(working_copy_notice(sorted(edited)))
    if found:
        lines.append(f"{pluralise(len(found), 'question')}. See one: {call.hint('show', 'ID')}")
    elif search:
        lines.append(f"No question in {set_name} holds “{search}”.")
    else:
        lines.append(f"No questions yet. Next: {call.hint('import', 'FILE', '--set', set_name)}")
    lost, notice = lost_passes_notice(call, set_name)
    rows = [asdict(row) | {"has_working_copy": row.id in edited} for row in found]
    return CommandResult({"questions": rows, **lost}, lines + notice)


def show(call: Invocation, question_id: QuestionId) -> CommandResult:
    """Show a question, and what each check says of it. --json also gives its outline."""
    from authoring.questions.views import show

    view = show(call.workspace, call.actor, question_id)
    warnings = warning_fields(call, view)
    lines = [*question_lines(view), *_solve_lines(view), *warning_lines(warnings)]
    if view.has_working_copy:
        lines.append(working_copy_notice([view.id]))
    lines += [f"Comment:  {one.by} {collapse_spaces(one.text)}" for one in view.comments]
    if view.stage == "ready":
        lines.append(f"Next: {export_hint(call, view.set.name)}")
    elif view.stage == "needs_work":
        lines.append(f"Next: {call.hint('edit', view.id, '--question', 'TEXT')}")
    elif view.stage == "in_review":
        lines.append("Next: other people review it in the app, or see 'backtrail attempt --help'.")
    elif view.stage != "retired":
        lines.append(f"Next: {call.hint('check', view.id)}")
    return CommandResult(shown_fields(view) | {"warnings": warnings}, lines)


def _solve_lines(view: "QuestionView") -> list[Line]:
    """Return a line for each solve of the question's wording, and one for each of its steps."""
    from authoring.questions.wordings import present_solves

    lines: list[Line] = []
    for solve in present_solves(view):
        lines.append(f"Solved:   {solve.headline}")
        lines += [f"            {step.sentence}" for step in solve.steps]
    return lines


def edit(
    call: Invocation,
    question_id: QuestionId,
    question: Annotated[str | None, Option(help="The new wording.")] = None,
    answer: Annotated[str | None, Option(help="The new answer.")] = None,
) -> CommandResult:
    """Make a revision with a new wording or answer."""
    from authoring.questions.editing import revise

    given = {"question": question, "answer": answer}
    changes = {name: text.strip() for name, text in given.items() if text is not None}
    if not changes or not all(changes.values()):
        raise InputError("Give --question, --answer or both, each with some text.")
    revise(call.workspace, call.actor, question_id, lambda draft: draft.but(**changes))
    return show(call, question_id)


def working_copy_notice(question_ids: list[str]) -> Line:
    """Return the line that says that edits made in Write are left out of what a command prints."""
    return Coloured(
        f"Your working copy of {', '.join(question_ids)} has edits that are in no revision, so "
        "they are not shown here. In Write, choose History, then Save a revision.",
        "yellow",
    )


def export_hint(call: Invocation, set_name: str) -> str:
    """Return the command line that exports a set, to suggest as a next step."""
    return call.hint("export", "--set", set_name, "--format", "jsonl", "--out", "FILE")


def question_fields(view: "QuestionView") -> dict[str, Any]:
    """Return a question and its check results as the fields that --json prints."""
    return {
        "id": view.id,
        **view.draft.model_dump(include={"question", "answer", "aliases", "topic"}),
        "set": view.set.name,
        "revision": view.revision,
        "stage": view.stage,
        "checks": {
            name: result.model_dump(include={"status", "reason", "waits"})
            for name, result in view.gate.items()
        },
    }


def shown_fields(view: "QuestionView") -> dict[str, Any]:
    """Return the fields of `show`: those of the question, how it was solved, and its outline."""
    from authoring.outlines.describing import outline_of
    from authoring.questions.wordings import present_solves

    return {
        **question_fields(view),
        "has_working_copy": view.has_working_copy,
        "solves": [_solve_fields(solve) for solve in present_solves(view)],
        "outline": outline_of(view.draft).as_written(),
    }


def _solve_fields(solve: "Solve") -> dict[str, Any]:
    steps = [
        {
            "node": step.node,
            "how": step.how,
            "from_memory": step.from_memory,
            "query": step.query,
            "url": step.url,
            "clues": [clue.number for clue in step.clues],
            "sentence": step.sentence,
        }
        for step in solve.steps
    ]
    return {"kind": solve.kind, "by": solve.by, "headline": solve.headline, "steps": steps}


def warning_fields(call: Invocation, view: "QuestionView") -> list[dict[str, str]]:
    """Return the advice on a question's wording, and the warnings that it is probably easy."""
    from authoring.questions.fame import ease_warnings

    findings = (
        *view.gate["wording"].findings,
        *ease_warnings(call.workspace, call.actor, view.set.name, view.draft),
    )
    return [{"code": one.code, "message": one.message} for one in findings if not one.blocking]


def warning_lines(warnings: list[dict[str, str]]) -> list[Line]:
    """Return the result of `warning_fields` as lines for a person to read."""
    return [Coloured(f"  Warning: {one['message']}", "yellow") for one in warnings]


def question_lines(view: "QuestionView") -> list[Line]:
    """Return a question and its check results as lines for a person to read."""
    draft = view.draft
    aliases = f" (also: {', '.join(draft.aliases)})" if draft.aliases else ""
    checks = table([(name, result.status, result.reason) for name, result in view.gate.items()])
    return [
        f"{view.id} · {view.stage} · revision {view.revision} · {view.set.name} · {draft.topic}",
        f"Question: {collapse_spaces(draft.question)}",
        f"Answer:   {collapse_spaces(draft.answer + aliases)}",
        *(
            Coloured(f"  {row}", _COLOURS.get(result.status, "reset"))
            for row, result in zip(checks, view.gate.values(), strict=True)
        ),
    ]
