"""Hardening a question: asking for a run of the loop, running it, and taking its drafts."""

from contextlib import suppress

from authoring.coauthor.hardening_loop import refuse_unless_ready, run_loop
from authoring.errors import ConflictError, InputError, NotFoundError, StoppedError
from authoring.outlines.pasting import unless_changed
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question, shown_question
from authoring.questions.advice_records import add_advice
from authoring.questions.editing import change, read_working_copy, revise
from authoring.rules.coauthor.rounds import Hardening, hardening_in, latest_hardening
from authoring.work.progress import Work, request_run
from authoring.work.runner import OnProgress, Runner, ignore_progress, resumed, started
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.draft import Draft
from schemas.hardening import HardeningStep, ResultAwaited, RunBegun

DEFAULT_ROUNDS, MOST_ROUNDS = 5, 20


def hardening_work(question_id: str) -> Work:
    """Return the `Work` under which the runner tracks the hardening of one question."""
    return Work("hardening of a question", question_id)


def harden(runner: Runner, question_id: str, start: Draft, rounds: int, run_id: str) -> Hardening:
    """Run the loop from a draft, or go on with the run that has this id, and return its result.

    It changes no working copy, makes no revision and records no exposure. At a stop or the spending
    cap it raises StoppedError, and the run can be resumed. A run that has ended is only returned.
    """
    workspace, actor = runner.workspace, runner.actor
    with runner.holding_lock(f"hardening of {question_id}"):
        _begin(workspace, actor, question_id, start, rounds, run_id)
        return run_loop(runner, question_id, run_id)


def request_hardening(
    workspace: Workspace, actor: Actor, question_id: str, rounds: int = DEFAULT_ROUNDS
) -> tuple[str]:
    """Record a request to harden the actor's working copy, and return the job's one argument.

    That is the id of the run. One that broke off is resumed, if it was about this same draft.
    """
    start = read_working_copy(workspace, actor, question_id)
    run_id = _run_for(workspace, actor, question_id, start)
    _begin(workspace, actor, question_id, start, rounds, run_id)
    _await_result(workspace, actor, question_id, run_id, is_awaited=True)
    with workspace.database.transaction() as db:
        request_run(db, hardening_work(question_id))
    return (run_id,)


def resume_hardening(workspace: Workspace, actor: Actor, question_id: str, run_id: str) -> None:
    """Run the loop, as the job that somebody asked for earlier."""
    run = _find_run(workspace, actor, question_id, run_id)
    cap = workspace.settings.spending_cap
    with resumed(workspace, actor, hardening_work(question_id), cap) as runner:
        harden(runner, question_id, run.start, run.most_rounds, run_id)


def harden_revision(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    rounds: int = DEFAULT_ROUNDS,
    on_progress: OnProgress = ignore_progress,
) -> tuple[Hardening, bool]:
    """Harden the latest revision now and, if the result is hard, store it as the next one.

    Returns the run, and whether its result is the latest revision. It is not if the edits did not
    pass every test, or if somebody saved the question meanwhile.
    """
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        start = question.case.draft
    run_id = _run_for(workspace, actor, question_id, start)
    _begin(workspace, actor, question_id, start, rounds, run_id)
    with (
        started(workspace, actor, hardening_work(question_id), on_progress) as runner,
        suppress(StoppedError),  # The run has recorded why it stopped.
    ):
        harden(runner, question_id, start, rounds, run_id)
    run = _find_run(workspace, actor, question_id, run_id)
    if run.draft == start:
        return run, True
    if run.outcome != "hard":
        return run, False
    try:
        revise(workspace, actor, question_id, lambda now: unless_changed(now, start, run.draft))
    except ConflictError:
        return run, False
    return run, True


def hardening_of(workspace: Workspace, actor: Actor, question_id: str) -> Hardening | None:
    """Return the actor's latest run of a question with its rounds, also while it runs."""
    with shown_question(workspace, actor, question_id, Action.WRITE) as question:
        return latest_hardening(question.case, actor.name)


def restore_round(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    run_id: str,
    number: int | None = None,
    *,
    overwrite: bool = False,
) -> Draft:
    """Put a round's draft into the working copy, as one step that can be undone.

    Round 0 is the start, and None is a hard result. Unless `overwrite`, ConflictError is raised if
    the working copy has changes that are in none of the run's drafts.
    """
    run = _find_run(workspace, actor, question_id, run_id)
    if number is None and run.outcome != "hard":
        raise InputError("No draft of this run passed every test. You can restore a round instead.")
    try:
        wanted = run.draft if number is None else run.draft_of(number)
    except KeyError as error:
        raise InputError(f"Round {number} has no draft. Choose another round.") from error

    def restore(now: Draft) -> Draft:
        if not (overwrite or run.holds(now)):
            raise ConflictError(
                "You have changed the question since this hardening began, and that draft lacks "
                "your changes. Keep yours, or choose to replace them."
            )
        return wanted

    draft = change(workspace, actor, question_id, restore)
    if run.outcome:
        leave_hardening(workspace, actor, question_id, run_id)
    return draft


def leave_hardening(workspace: Workspace, actor: Actor, question_id: str, run_id: str) -> None:
    """Record that a run's result waits no longer. Its rounds can still be restored."""
    if _find_run(workspace, actor, question_id, run_id).is_awaited:
        _await_result(workspace, actor, question_id, run_id, is_awaited=False)


def _await_result(
    workspace: Workspace, actor: Actor, question_id: str, run_id: str, *, is_awaited: bool
) -> None:
    step = HardeningStep(step=ResultAwaited(is_awaited=is_awaited))
    add_advice(workspace.database, actor, question_id, run_id, step)


def _find_run(workspace: Workspace, actor: Actor, question_id: str, run_id: str) -> Hardening:
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        if not (run := hardening_in(question.case, run_id)) or run.by != actor.name:
            raise NotFoundError("You have no such hardening run of this question. Harden it again.")
        return run


def _run_for(workspace: Workspace, actor: Actor, question_id: str, draft: Draft) -> str:
    """Return the id of the latest run if it broke off at or from this draft, or else a new id."""
    with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
        run = latest_hardening(question.case, actor.name)
    is_same_work = run and run.can_resume and draft in (run.start, run.draft)
    return run.run_id if run and is_same_work else new_id()


def _begin(
    workspace: Workspace, actor: Actor, question_id: str, start: Draft, rounds: int, run_id: str
) -> None:
    """Refuse a run that could not succeed, or else record that it is under way with this budget."""
    if not 1 <= rounds <= MOST_ROUNDS:
        raise InputError(f"Hardening takes from 1 to {MOST_ROUNDS} rounds, not {rounds}.")
    with open_question(workspace, actor, question_id, Action.WRITE) as question:
        run = hardening_in(question.case, run_id)
        if run and not run.can_resume:
            return
        refuse_unless_ready(workspace, question.case, start)
        if not run or run.outcome or run.most_rounds != rounds:
            question.add(HardeningStep(step=RunBegun(draft=start, most_rounds=rounds)), run_id)
