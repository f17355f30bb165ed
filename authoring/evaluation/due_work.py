"""Doing what is due in a run: asking its solver, and then the judge."""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from filelock import FileLock, Timeout

from authoring.errors import ConflictError, InputError, OutsideError
from authoring.evaluation.grading import answer_key, results_of
from authoring.evaluation.results import Results
from authoring.evaluation.runs import find_run, progress_of, settings_of
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.rules.gate.keys import digest
from authoring.rules.text.canary_marks import marks_in
from authoring.solving import footage
from authoring.solving.judge import judge
from authoring.solving.solver import solve
from authoring.store.tables import JudgementRow, RunRow, SampleRow, now
from authoring.work.calls import Calls, paying
from authoring.work.runner import Standing, Stopped, Stored, work_through
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.records import Body, Reply, Sent, Solver
from schemas.runs import Answered, Judgement, Run

AT_CAP = "Stopped at the spending cap."
MOST_FAILURES = 20
T = TypeVar("T")
Tell = Callable[[str, Standing], object]


class _Work(Calls):
    """One stretch of a run's calls to one service."""

    def __init__(self, workspace: Workspace, actor: Actor, run: Run, service: str) -> None:
        super().__init__(workspace, MOST_FAILURES)
        self.run = run
        self.send = cache(lambda question_id: _record_sent(workspace, actor, question_id, service))

    def is_over(self) -> bool:
        with self._workspace.database.transaction(writes=False) as db:
            return bool(self.given_up or db.get_one(RunRow, self.run.id).stopped)


def carry_on(
    workspace: Workspace,
    actor: Actor,
    run_id: str,
    retry: bool = False,
    tell: Tell = lambda doing, standing: None,
) -> Results:
    """Ask for the missing replies, and with `retry` for those that ended in an error.

    Each is stored as it comes. The judge is then asked about whatever is ungraded.
    """
    with workspace.database.transaction(writes=False) as db:
        run = find_run(db, actor, run_id)[1]
    with _alone(workspace, run.id, "This run is already under way. Wait for it, or stop it."):
        why = ""
        if run.solver:
            why = _ask_solver(workspace, actor, run, run.solver, retry=retry, tell=tell)
        if workspace.settings.judge.model:
            with _alone(workspace, f"judge {run.set}"):  # so that no two runs ask the same thing
                if (more := _ask_judge(workspace, actor, run, tell)) != why:
                    why = f"{why} {more}".strip()
        with workspace.database.transaction() as db:
            row = db.get_one(RunRow, run.id)
            row.stopped = row.stopped or why
    return results_of(workspace, actor, run.id)


def put_to(workspace: Workspace, solver: Solver, draft: Draft, question: str) -> Reply:
    """A model that takes no images is given a video's transcript alone."""
    if draft.video and not solver.sees:
        said = footage.spoken(workspace, draft.video)
        return solve(workspace, solver, f"The video's transcript:\n{said}\n\n{question}").mended()
    return solve(workspace, solver, question, draft.video).mended()


def _ask_solver(
    workspace: Workspace, actor: Actor, run: Run, solver: Solver, *, retry: bool, tell: Tell
) -> str:
    questions = results_of(workspace, actor, run.id).questions
    outcomes = {
        (place, sample.number): sample.outcome
        for place, tried in enumerate(questions)
        for sample in tried.samples
    }
    # Sample by sample, so that a run that stops early has tried the questions evenly.
    slots = ((place, number) for number in range(run.samples) for place in range(len(questions)))
    due = [slot for slot in slots if slot not in outcomes]
    if retry:
        due += _shuffled([slot for slot, outcome in outcomes.items() if outcome == "error"])
    if not due:
        return ""
    _note_settings(workspace, actor, run.id, solver)
    service = solver.model + ", and the agent's search engine" * (solver.mode == "agent")
    work = _Work(workspace, actor, run, service)

    def ask(slot: tuple[int, int], stored: Stored, _: Stopped) -> bool:
        entry = questions[slot[0]].entry
        work.send(entry.id)
        reply = put_to(workspace, solver, entry.draft, entry.draft.question)
        work.count(reply.problem)
        document = reply.model_dump_json(exclude_defaults=True)
        row = SampleRow(
            run_id=run.id,
            question_id=entry.id,
            number=slot[1],
            cost=reply.cost,
            marks=" ".join(marks_in(document)),
            document=document,
        )
        with work.storing() as db:
            db.add(row)
        stored(reply)
        return True

    standing = work_through(
        workspace,
        due,
        ask,
        run.cap,
        tell=lambda standing: tell("Asking the solver", standing),
        cancelled=work.is_over,
        before=Standing(spent=progress_of(workspace, actor, run.id).spent or 0),
    )
    return work.given_up or AT_CAP * (standing.stopped == "cap")


def _ask_judge(workspace: Workspace, actor: Actor, run: Run, tell: Tell) -> str:
    model = workspace.settings.models[workspace.settings.judge.model or ""]
    work = _Work(workspace, actor, run, "the judge")

    def ask(one: Answered, stored: Stored, _: Stopped) -> bool:
        def paid(body: Body) -> None:
            stored(body)
            if isinstance(body, Reply) and body.cost:
                with work.storing() as db:
                    row, latest = find_run(db, actor, run.id)
                    latest = latest.but(judge_spent=latest.judge_spent + body.cost)
                    row.document = latest.model_dump_json()

        work.send(one.id)
        try:
            grade = judge(model, one.question, one.answers, one.candidate, paying(paid))
        except OutsideError as error:
            work.count(str(error))
            return True
        work.count()
        row = JudgementRow(
            set_name=run.set,
            key=answer_key(one.question, one.answers, one.candidate),
            person=actor.name,
            grader="judge",
            grade=grade,
            document=Judgement(**dict(one), judge=model.model).model_dump_json(),
        )
        with work.storing() as db:
            db.add(row)
        return True

    standing = work_through(
        workspace,
        _shuffled(results_of(workspace, actor, run.id).waiting),
        ask,
        run.cap,
        tell=lambda standing: tell("Asking the judge", standing),
        cancelled=work.is_over,
        before=Standing(spent=progress_of(workspace, actor, run.id).spent or 0),
    )
    if standing.stopped == "cap":
        return AT_CAP
    return f"Some answers are ungraded. {work.problem}" if work.problem else ""


def _shuffled(items: Sequence[T]) -> list[T]:
    """Else those that always fail would come first each time, and end the work before the rest."""
    return random.sample(items, len(items))


def _record_sent(workspace: Workspace, actor: Actor, question_id: str, service: str) -> None:
    with open_question(workspace, actor, question_id, Action.LEAD) as question:
        if Sent(service=service) not in question.case.bodies(Sent):
            question.add(Sent(service=service))


def _note_settings(workspace: Workspace, actor: Actor, run_id: str, solver: Solver) -> None:
    """A run may go on under mended settings, which it records, but never with another model."""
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
def _alone(workspace: Workspace, subject: str, refusal: str = "") -> Iterator[None]:
    """With no `refusal`, it waits for its turn."""
    path = workspace.root / "locks" / f"run-{digest(subject)[:20]}"
    try:
        held = FileLock(path).acquire(timeout=0 if refusal else -1)
    except Timeout:
        raise ConflictError(refusal) from None
    with held:
        yield
