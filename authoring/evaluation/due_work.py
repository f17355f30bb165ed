"""Doing what is due in a run: asking its solver, and then the judge."""

import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from filelock import FileLock, Timeout

from authoring.errors import ConflictError, ForbiddenServiceError, InputError, StoppedError
from authoring.evaluation.grading import results_of
from authoring.evaluation.results import RunResults
from authoring.evaluation.runs import find_run, settings_of, work_on
from authoring.evaluation.verdicts import NO_ATTEMPT, candidate_in, judgement_row
from authoring.people.permissions import Actor
from authoring.rules.gate.keys import digest
from authoring.rules.text.canary_marks import marks_in
from authoring.solving import footage
from authoring.solving.judge import grade_answer
from authoring.solving.solver import solve
from authoring.store.tables import RunRow, SampleRow, now
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.runner import OnProgress, Runner, ignore_progress, resumed
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Reply, Solver
from schemas.runs import Answered, Run

MOST_FAILURES = 20
"""A run stops once this many calls in a row have failed."""
T = TypeVar("T")


def continue_run(
    workspace: Workspace,
    actor: Actor,
    run_id: str,
    retry: bool = False,
    on_progress: OnProgress = ignore_progress,
) -> RunResults:
    """Continue a run by asking for its missing replies, and return its results.

    With `retry`, replies that ended in an error are asked for again. Each reply is stored as it
    arrives. The judge is then asked about the answers that are ungraded.
    """
    with workspace.database.transaction(writes=False) as db:
        run = find_run(db, actor, run_id)[1]
    with (
        _only_run_of(workspace, run.id),
        resumed(workspace, actor, work_on(run.id), run.cap, on_progress) as runner,
    ):
        reasons = []
        if run.solver:
            reasons.append(_ask_solver(runner, run, run.solver, retry=retry))
        if workspace.settings.judge.model:
            # The lock keeps two runs from asking the same thing. A stop leaves the judging due.
            with suppress(StoppedError), runner.holding_lock(f"judge {run.set}"):
                reasons.append(_ask_judge(runner, run))
        with workspace.database.transaction() as db:
            row = db.get_one(RunRow, run.id)
            row.stopped = row.stopped or " ".join(dict.fromkeys(filter(None, reasons)))
    return results_of(workspace, actor, run.id)


def ask_solver_about(calls: ModelCalls, solver: Solver, draft: Draft, question: str) -> Reply:
    """Put a question to a solver, with the draft's video if it has one.

    A model that takes no images gets only the video's transcript.
    """
    if draft.video and not solver.sees:
        transcript = footage.clip_transcript(calls.workspace, draft.video)
        return solve(
            calls, solver, f"The video's transcript:\n{transcript}\n\n{question}"
        ).with_valid_unicode()
    return solve(calls, solver, question, draft.video).with_valid_unicode()


def _ask_solver(runner: Runner, run: Run, solver: Solver, *, retry: bool) -> str:
    """Ask for the replies that are due, and return why that stopped early, if it did."""
    workspace, actor = runner.workspace, runner.actor
    questions = results_of(workspace, actor, run.id).questions
    outcomes = {
        (index, sample.number): sample.outcome
        for index, tried in enumerate(questions)
        for sample in tried.samples
    }
    # Every question gets its first sample before any gets a second, so that a run that stops early
    # has tried the questions evenly.
    slots = ((index, number) for number in range(run.samples) for index in range(len(questions)))
    due = [slot for slot in slots if slot not in outcomes]
    if retry:
        due += _shuffled([slot for slot, outcome in outcomes.items() if outcome == "error"])
    if not due:
        return ""
    _record_settings(workspace, actor, run.id, solver)

    def ask(slot: tuple[int, int]) -> None:
        index, number = slot
        entry = questions[index].entry
        calls = ModelCalls(runner, Material(run.set, entry.id, content="questions"))
        reply = ask_solver_about(calls, solver, entry.draft, entry.draft.question)
        runner.note_outcome(reply.problem)
        document = reply.model_dump_json(exclude_defaults=True)
        row = SampleRow(
            run_id=run.id,
            question_id=entry.id,
            number=number,
            cost=reply.cost,
            marks=" ".join(marks_in(document)),
            document=document,
        )
        with workspace.database.transaction() as db:
            db.add(row)

    progress = runner.work_through("Asking the solver", due, ask, failure_limit=MOST_FAILURES)
    return runner.repeated_failure or progress.stop_notice("")


def _ask_judge(runner: Runner, run: Run) -> str:
    """Have the judge grade the answers that wait, and return why any are left, if some are."""
    workspace, actor = runner.workspace, runner.actor
    model = workspace.settings.models[workspace.settings.judge.model or ""]

    def ask(answered: Answered) -> None:
        calls = ModelCalls(runner, Material(run.set, answered.id))
        verdict = grade_answer(calls, answered.question, answered.answers, candidate_in(answered))
        runner.note_outcome(verdict.reason)
        if (grade := verdict.grade if verdict.attempted else NO_ATTEMPT) == "unsure":
            return
        row = judgement_row(run.set, answered, grade, person=actor.name, judge=model.model)
        with workspace.database.transaction() as db:
            db.add(row)

    asked: set[Answered] = set()
    waiting = results_of(workspace, actor, run.id).waiting
    while True:
        try:
            progress = runner.work_through(
                "Asking the judge", _shuffled(waiting), ask, failure_limit=MOST_FAILURES
            )
        except ForbiddenServiceError as error:
            return f"Some answers are ungraded. {error}"
        if runner.last_problem and progress.stopped != "cap":
            return f"Some answers are ungraded. {runner.last_problem}"
        if progress.stopped or not waiting:
            return progress.stop_notice("")
        # A verdict that overturns the rules leaves the other replies with that answer to be read.
        asked.update(waiting)
        waiting = tuple(set(results_of(workspace, actor, run.id).waiting) - asked)
        if not waiting:
            return ""


def _shuffled(items: Sequence[T]) -> list[T]:
    """Shuffle, so that the items that always fail do not come first and end every run."""
    return random.sample(items, len(items))


def _record_settings(workspace: Workspace, actor: Actor, run_id: str, solver: Solver) -> None:
    """Record any change of settings since the run began, and refuse a change of model."""
    known = workspace.settings.models.get(solver.name)
    if not known or known.model != solver.model:
        raise InputError(
            f"This run used {solver.model} under the name {solver.name!r}, which Settings no "
            "longer has. Put it back, or start a new run."
        )
    with workspace.database.transaction() as db:
        row, run = find_run(db, actor, run_id)
        latest = dict(run.settings)
        for name, value in run.settings.items():
            latest |= value if name.startswith("from ") and isinstance(value, dict) else {}
        if changed := {
            k: v for k, v in settings_of(workspace, solver).items() if latest.get(k) != v
        }:
            settings = run.settings | {f"from {now():%Y-%m-%d %H:%M:%S} UTC": changed}
            row.document = run.but(settings=settings).model_dump_json()


@contextmanager
def _only_run_of(workspace: Workspace, run_id: str) -> Iterator[None]:
    """Refuse to continue a run that another process or thread is continuing."""
    try:
        held = FileLock(workspace.root / "locks" / digest(run_id)).acquire(timeout=0)
    except Timeout:
        raise ConflictError("This run is already under way. Wait for it, or stop it.") from None
    with held:
        yield
