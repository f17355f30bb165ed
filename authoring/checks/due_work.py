"""Do what is due for a question. Running it again repeats nothing that was answered."""

import threading
from collections.abc import Callable, Collection
from contextlib import suppress

from filelock import FileLock

from authoring.checks.judge_calls import judge_answers
from authoring.checks.observed import Observed, calls_modules
from authoring.checks.rulings import rule_by_graph
from authoring.errors import InputError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.rules.gate.anchor import unmarked
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import CHECKS, ask_check, demanded, is_retired
from authoring.rules.gate.keys import digest
from authoring.solving import footage
from authoring.workspace import Workspace
from schemas.gate import CheckName
from schemas.records import Body, Waiver

_TURN = threading.Lock()
"""Threads queue here for the database, since SQLite makes them sleep and try again."""


class _StoppedError(Exception):
    pass


def checks_to_run(case: Case, only: Collection[str] = ()) -> list[CheckName] | None:
    """List the checks that may call a service, or return None if nothing is to be sent out."""
    if unknown := set(only) - set(CHECKS):
        raise InputError(f"There is no check {min(unknown)!r}. They are: {', '.join(CHECKS)}.")
    # A wording that must change anyway is not worth showing to outside services.
    blocked = not only and not ask_check(case, "wording").clears
    if blocked or is_retired(case) or not (case.draft.question.strip() and case.draft.answers):
        return None
    waivers = {waiver.check for waiver in case.bodies(Waiver)}
    waived = {name for name in waivers if ask_check(case, name).status == "waived"}
    return [name for name in demanded(case.protocol) if name in set(only or CHECKS) - waived]


def grades_answers(only: Collection[str]) -> bool:
    """Say whether a run of the named checks, or of all, has the judge grade solvers' answers."""
    return any(check.grades_answers for name, check in CHECKS.items() if not only or name in only)


def run_due(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    only: Collection[str] = (),
    stored: Callable[[Body], object] = lambda body: None,
    stopped: Callable[[], object] = lambda: False,
) -> bool:
    """Run the automatic checks on the latest revision: all that are due, or only those named.

    `stopped` is asked between outside calls. The result says whether the run got to the end.
    """
    latest: Case

    def store(observed: Observed) -> None:
        nonlocal latest
        if stopped():
            raise _StoppedError
        for body, key in observed:
            with _TURN, open_question(workspace, actor, question_id, Action.WRITE) as question:
                question.add(body, key)
            latest = question.case
            stored(body)
            if stopped():
                raise _StoppedError

    # What is due is read under the lock, so whoever comes second pays for nothing twice.
    # The system frees it when its holder dies.
    with FileLock(workspace.root / "locks" / digest(question_id)), suppress(_StoppedError):
        with _TURN, open_question(workspace, actor, question_id, Action.WRITE) as question:
            case = latest = question.case
            language = question.set.language
        if (names := checks_to_run(case, only)) is None:
            return True
        for module in calls_modules(names):
            store(module.make_calls(workspace, case))
        if grades_answers(only):
            store(judge_answers(workspace, latest))
        store(rule_by_graph(workspace, latest, language))
        if case.draft.video and not unmarked(case.draft.video):
            footage.clip(workspace, case.draft.video)  # now, so that no solver's clock runs
        return True
    return False
