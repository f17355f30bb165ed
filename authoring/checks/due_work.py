"""Do what is due for a question. Running it again repeats nothing that was answered."""

import threading
from collections.abc import Callable, Collection
from contextlib import suppress

from filelock import FileLock

from authoring.checks.anchor_guesses import guess_anchor
from authoring.checks.judge_calls import judge_answers, judge_citations
from authoring.checks.observed import Observed
from authoring.checks.panel import ask_panel
from authoring.checks.rulings import rule_by_graph
from authoring.checks.searches import run_searches
from authoring.errors import InputError, OutsideError
from authoring.inversion.funnel import tally
from authoring.outside.background import Background, in_background
from authoring.people.permissions import Action, Actor
from authoring.questions.access import open_question
from authoring.rules.gate import unique
from authoring.rules.gate.anchor import unmarked
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import CHECKS, ask_check, demanded, is_retired
from authoring.rules.gate.keys import digest
from authoring.solving import footage
from authoring.workspace import Workspace
from schemas.gate import CheckName
from schemas.pattern import Count
from schemas.records import Body, Tally, Waiver

_TURN = threading.Lock()
"""Threads queue here for the database, since SQLite makes them sleep and try again."""


class _StoppedError(Exception):
    pass


def checks_to_run(case: Case, only: Collection[str] = ()) -> list[CheckName] | None:
    """The checks that may call a service. None if nothing of this question is to be sent out."""
    if unknown := set(only) - set(CHECKS):
        raise InputError(f"There is no check {min(unknown)!r}. They are: {', '.join(CHECKS)}.")
    # A wording that must change anyway is not worth showing to outside services.
    blocked = not only and not ask_check(case, "wording").clears
    if blocked or is_retired(case) or not (case.draft.question.strip() and case.draft.answers):
        return None
    waivers = {waiver.check for waiver in case.bodies(Waiver)}
    waived = {name for name in waivers if ask_check(case, name).status == "waived"}
    return [name for name in demanded(case.protocol) if name in set(only or CHECKS) - waived]


def run_due(
    workspace: Workspace,
    actor: Actor,
    question_id: str,
    only: Collection[str] = (),
    stored: Callable[[Body], object] = lambda body: None,
    stopped: Callable[[], object] = lambda: False,
) -> bool:
    """Run the automatic checks on the latest revision: all that are due, or only those named.

    `stopped` is asked between outside calls. Gives whether it got to the end.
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
        for name, observe in _OBSERVERS.items():
            if name in names:
                store(observe(workspace, case))
        if not only or {"models", "reviewers"} & set(only):
            store(judge_answers(workspace, latest))
        store(rule_by_graph(workspace, latest, language))
        if case.draft.video and not unmarked(case.draft.video):
            footage.clip(workspace, case.draft.video)  # now, so that no solver's clock runs
        return True
    return False


def _count(workspace: Workspace, case: Case) -> Observed:
    key, latest = unique.tally_key(case), unique.latest_tally(case)
    if not (case.protocol.funnel and key) or (latest and _is_known(latest[1])):
        return
    try:
        if latest:  # The count on record is unknown, so whoever runs the checks asks for a retry.
            workspace.graph.forget_timeouts()
        with in_background(Background()):
            result = tally(workspace, case.draft)
    except OutsideError as error:
        result = Tally(graph=workspace.graph.name, count=Count(number=None, problem=str(error)))
    if result:
        yield result, key


def _is_known(tally: Tally) -> bool:
    return all(count.number is not None for count in (tally.count, tally.without_video) if count)


_OBSERVERS: dict[CheckName, Callable[[Workspace, Case], Observed]] = {
    "anchor": guess_anchor,
    "evidence": judge_citations,
    "unique": _count,
    "search": run_searches,
    "models": ask_panel,
}
