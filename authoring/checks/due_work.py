"""Running the checks that are due for a question. A second run repeats no answered call."""

import threading
from collections.abc import Collection
from dataclasses import replace

from authoring.checks.failed_calls import NO_ATTEMPT, failure_in, graph_label
from authoring.checks.judge_calls import judge_answers
from authoring.checks.observed import KeyedBodies, calls_modules
from authoring.checks.rulings import rule_by_graph
from authoring.errors import InputError, OutsideError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import authorise_question, open_question
from authoring.rules.gate.anchor import missing_video_step
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import CHECKS, ask_check, is_retired, required_checks
from authoring.solving import footage
from authoring.work.disclosure import Material
from authoring.work.model_calls import ModelCalls
from authoring.work.progress import Work
from authoring.work.runner import Runner, resumed, started
from authoring.workspace import Workspace
from schemas.gate import CheckName
from schemas.records import Reply, Solver, Waiver

_WRITE_LOCK = threading.Lock()
"""Threads wait on this lock to write, because SQLite would make them sleep and try again."""


def checks_to_run(case: Case, only: Collection[str] = ()) -> list[CheckName] | None:
    """List the checks that may call a service, or return None if nothing is to be sent out."""
    if unknown := set(only) - set(CHECKS):
        raise InputError(f"There is no check {min(unknown)!r}. They are: {', '.join(CHECKS)}.")
    # A wording that must change anyway is not worth showing to outside services.
    blocked = not only and not ask_check(case, "wording").allows_release
    if blocked or is_retired(case) or not (case.draft.question.strip() and case.draft.answers):
        return None
    waivers = {waiver.check for waiver in case.bodies(Waiver)}
    waived = {name for name in waivers if ask_check(case, name).status == "waived"}
    return [name for name in required_checks(case.protocol) if name in set(only or CHECKS) - waived]


def grades_answers(only: Collection[str]) -> bool:
    """Say whether a run of the named checks, or of all, has the judge grade solvers' answers."""
    return any(check.grades_answers for name, check in CHECKS.items() if not only or name in only)


def work_on(question_id: str) -> Work:
    """Return the `Work` under which the runner tracks one question's checks."""
    return Work("checks of a question", question_id)


def run_due(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    only: Collection[str] = (),
    member: Solver | None = None,
) -> None:
    """Run one question's automatic checks now. The arguments are those of `check_question`."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    with started(workspace, actor, work_on(question_id)) as runner:
        check_question(runner, question_id, only, member)


def resume_due(workspace: Workspace, actor: Actor, question_id: str) -> None:
    """Run one question's automatic checks, as the job that somebody asked for earlier."""
    authorise_question(workspace, actor, question_id, Action.WRITE)
    cap = workspace.settings.spending_cap
    with resumed(workspace, actor, work_on(question_id), cap) as runner:
        check_question(runner, question_id)


def check_question(
    runner: Runner, question_id: str, only: Collection[str] = (), member: Solver | None = None
) -> None:
    """Run the automatic checks on the latest revision: all that are due, or only those named.

    With a `member`, the rest of the panel is not asked. If the run must stop, this raises
    StoppedError before the next outside call.
    """
    workspace, actor = runner.workspace, runner.actor
    latest: Case
    new_replies: list[Reply] = []

    def store(observed: KeyedBodies) -> None:
        nonlocal latest
        for body, key in observed:
            with (
                _WRITE_LOCK,
                open_question(workspace, actor, question_id, Action.WRITE) as question,
            ):
                question.add(body, key)
            latest = question.case
            if failure := failure_in(workspace.settings, body):
                runner.count_failed_call(*failure)
            elif isinstance(body, Reply):
                new_replies.append(body)

    # What is due is read under the lock, so that a second run does not pay for the same calls.
    # The run that holds it may be paused for an hour.
    with runner.holding_lock(question_id, ModelCalls(runner, None).refuse_to_wait_for_models):
        with open_question(workspace, actor, question_id, Action.WRITE, writes=False) as question:
            latest = question.case
        case = replace(latest, panel=(member,)) if member else latest
        if (names := checks_to_run(case, only)) is None:
            return
        calls = ModelCalls(runner, Material(question.set.name, question_id))
        for module in calls_modules(names):
            store(module.make_calls(calls, case))
        if grades_answers(only):
            store(judge_answers(calls, latest))
        for reply in new_replies:
            if latest.outcome(reply) == "no attempt":
                runner.count_failed_call(reply.solver.label, NO_ATTEMPT)
        try:
            store(rule_by_graph(workspace, latest, question.set.language))
        except OutsideError as error:  # The rivals stay open, which holds the question back.
            runner.count_failed_call(graph_label(workspace.settings), str(error))
        if case.draft.video and not missing_video_step(case.draft.video):
            footage.clip(workspace, case.draft.video)  # Cut it now, while no solver's clock runs.
