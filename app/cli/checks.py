"""The `check` and `attempt` commands: running automatic checks, and recording people's attempts."""

from collections import Counter
from functools import cache, partial
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from app.cli import questions
from app.cli.command import Invocation, QuestionId
from app.cli.output import (
    DONE,
    INCONCLUSIVE,
    REFUSED,
    Coloured,
    CommandResult,
    Line,
    note,
    progress_notes,
)
from authoring.errors import InputError
from authoring.rules.text.words import pluralise

if TYPE_CHECKING:
    from schemas.gate import Result


def check(
    call: Invocation,
    ids: Annotated[list[str] | None, Argument(metavar="[ID]...", help="Questions' ids.")] = None,
    set_name: Annotated[
        str | None, Option("--set", metavar="SET", help="Every question in this set.")
    ] = None,
    only: Annotated[
        list[str] | None, Option(metavar="NAME,...", help="Only these checks run and decide.")
    ] = None,
) -> CommandResult:
    """Run the automatic checks that are due, and wait for them."""
    from authoring.checks import bulk
    from authoring.checks.forecast import estimate
    from authoring.questions.views import show
    from authoring.sets.privacy import blocked_by_limits

    if bool(ids) == (set_name is not None):
        raise InputError("Name either some questions by id, or a whole set with --set.")
    workspace, actor = call.workspace, call.actor
    names = {name.strip() for given in only or () for name in given.split(",")}
    if set_name is None:
        # A mistyped id is found before anything is sent out.
        cases = {id_: show(workspace, actor, id_).case for id_ in dict.fromkeys(ids or ())}
    else:
        cases = bulk.cases_of(workspace, actor, set_name)
    due = estimate(workspace.settings, cases.values(), names)
    note(f"Calls due: {', '.join(f'{n:,} to {name}' for name, n in due.items()) or 'none'}.")

    view_of = cache(partial(show, workspace, actor))  # most are read while others are asked
    progress = bulk.check_many(
        workspace,
        actor,
        cases,
        names,
        set_name=set_name,
        on_progress=progress_notes(),
        after_question=view_of,
    )
    note(bulk.summary_of(progress))
    views = [view_of(question_id) for question_id in cases]

    results = [r for view in views for name, r in view.gate.items() if name in (names or view.gate)]
    status, stages = _status(results), Counter(view.stage for view in views)
    lines: list[Line] = [line for view in views for line in (*questions.question_lines(view), "")]
    tally = "".join(f", {number} {stage}" for stage, number in stages.items())
    lines.append(f"{pluralise(len(views), 'question')}{tally}.")
    lines += [Coloured(text, "red") for text in bulk.describe_failed_calls(progress)]
    if progress.stopped:
        status = INCONCLUSIVE
        way_on = ", or raise spending_cap" if progress.stopped == "cap" else ""
        lines.append(progress.stop_notice(f"Check again to go on{way_on}."))
    elif status == REFUSED:
        lines.append("Next: do what the unmet checks say, and check again.")
    elif status == INCONCLUSIVE:
        blocked = blocked_by_limits(workspace, views[0].set)
        test = f"Some checks are inconclusive. Test the services: {call.hint('doctor')}"
        grade = "Some checks are inconclusive until a person or a judge grades what they name."
        waits = all(r.waits for r in results if r.status == "inconclusive")
        lines += blocked or [grade if waits and not progress.failed_calls else test]
    if ready := [view for view in views if view.stage == "ready"]:
        lines.append(f"Release what is ready: {questions.export_hint(call, ready[0].set.name)}")
    elif stages["in_review"]:
        lines.append("Next: other people review in the app, or see 'backtrail attempt --help'.")
    fields = {
        "questions": list(map(questions.question_fields, views)),
        "failed_calls": [failed.model_dump(mode="json") for failed in progress.failed_calls],
    }
    return CommandResult(fields, lines, status)


def attempt(
    call: Invocation,
    question_id: QuestionId,
    by: Annotated[str, Option(metavar="NAME", help="Who tried, as added with 'user add'.")],
    minutes: Annotated[float, Option(help="How long they took.")],
    answer: Annotated[str | None, Option(help="What they answered.")] = None,
    give_up: Annotated[bool, Option("--give-up", help="They gave no answer.")] = False,
) -> CommandResult:
    """Record a person's blind attempt, made elsewhere."""
    from authoring.review.blind import record_attempt

    if give_up == (answer is not None):
        raise InputError("Give either --answer or --give-up.")
    record_attempt(call.workspace, call.actor, question_id, by, answer, minutes)
    return questions.show(call, question_id)


def _status(results: "list[Result]") -> int:
    """Return the exit status for these results.

    A check that waits for other people is no failure.
    """
    if any(
        r.status == "failed" or (r.status in ("not_run", "stale") and not r.waits) for r in results
    ):
        return REFUSED
    return INCONCLUSIVE if any(r.status == "inconclusive" for r in results) else DONE
