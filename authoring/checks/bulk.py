"""Running the checks of many questions under one spending cap, and reporting the progress."""

from collections.abc import Callable, Collection

from authoring.checks.due_work import check_question
from authoring.people.permissions import Action, Actor
from authoring.questions.access import (
    authorise,
    cases_by_id,
    find_set,
    questions_in,
    read_set,
)
from authoring.rules.gate.case import Case
from authoring.rules.gate.keys import digest
from authoring.rules.text.words import pluralise
from authoring.work.progress import Work, WorkProgress, read_progress, request_run, request_stop
from authoring.work.runner import OnProgress, Runner, ignore_progress, resumed, started
from authoring.workspace import Workspace


def cases_of(
    workspace: Workspace, actor: Actor, set_name: str, among: Collection[str] | None = None
) -> dict[str, Case]:
    """Return the set's questions that are not retired, by id.

    No exposure is recorded, so the caller must show nobody their answers or trails.
    """
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, question_set):
        ids, _ = questions_in(db, set_name)
        wanted = set(ids).intersection(ids if among is None else among)
        cases = dict(cases_by_id(workspace, db, question_set, wanted))
    return {question_id: cases[question_id] for question_id in ids if question_id in cases}


def check_many(
    workspace: Workspace,
    actor: Actor,
    ids: Collection[str],
    only: Collection[str] = (),
    *,
    set_name: str | None = None,
    on_progress: OnProgress = ignore_progress,
    after_question: Callable[[str], object] = lambda question_id: None,
) -> WorkProgress:
    """Run the checks that are due for these questions now.

    Give `set_name` if the ids are that whole set, so that the run counts as the set's own.
    """
    if set_name:
        authorise(workspace, actor, Action.LEAD, set_name)
        work = _work_on(set_name)
    else:
        # Permission is checked for each question in its turn, so a bad id holds up no other.
        work = Work("checks of questions", digest(sorted(ids)))
    with started(workspace, actor, work, on_progress) as runner:
        return _check_each(runner, ids, only, after_question)


def request_check(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Record that a lead asked for the set to be checked. A worker then calls `check_set`."""
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        request_run(db, _work_on(set_name))


def check_set(
    workspace: Workspace, actor: Actor, set_name: str, among: Collection[str] | None = None
) -> None:
    """Run the set's due checks, as the job that `request_check` asked for.

    With `among`, only the questions with those ids are checked.
    """
    ids = cases_of(workspace, actor, set_name, among)
    with resumed(workspace, actor, _work_on(set_name), workspace.settings.spending_cap) as runner:
        _check_each(runner, ids)


def cancel(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Ask the run of checks over this set to stop before its next call."""
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        request_stop(db, _work_on(set_name))


def progress_of_check(workspace: Workspace, actor: Actor, set_name: str) -> WorkProgress:
    """Return how far the latest run over this set has got."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        return read_progress(db, _work_on(set_name))


def summary_of(progress: WorkProgress) -> str:
    """Describe a run of checks in a few sentences. The result is empty if none has begun."""
    if not progress.step:
        return ""
    questions = f"{progress.done:,} of {pluralise(progress.total, 'question')}"
    failed = sum(one.count for one in progress.failed_calls)
    sentences = (
        f"Went through {questions}, but {pluralise(failed, 'call')} failed."
        if failed
        else f"Checked {questions}.",
        f"Spent ${progress.spent:,.2f}." if progress.spent else "",
        progress.price_notice,
        progress.stop_notice("Check again to go on.") or progress.pause_notice,
        "The next run has the whole cap again." if progress.stopped == "cap" else "",
    )
    return " ".join(filter(None, sentences))


def describe_failed_calls(progress: WorkProgress) -> list[str]:
    """Say for each service how many of a run's calls failed, and why."""
    return [
        f"{failed.service}: {pluralise(failed.count, 'call')} failed. {' '.join(failed.reasons)}"
        for failed in progress.failed_calls
    ]


def _work_on(set_name: str) -> Work:
    return Work("checks of a set", set_name)


def _check_each(
    runner: Runner,
    ids: Collection[str],
    only: Collection[str] = (),
    after_question: Callable[[str], object] = lambda question_id: None,
) -> WorkProgress:
    def check(question_id: str) -> None:
        check_question(runner, question_id, only)

    return runner.work_through("Checking", ids, check, after_item=after_question)
