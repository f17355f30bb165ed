"""A preview of a run over many questions: the calls that are due, and what models have solved."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from authoring.checks.due_work import checks_to_run, grades_answers
from authoring.checks.failed_calls import judge_label, search_label
from authoring.checks.observed import calls_modules
from authoring.people.permissions import Actor
from authoring.questions.cached_statistics import (
    Measure,
    Sums,
    group_counts,
    nested_group_counts,
    sum_over_set,
)
from authoring.rules.gate.case import Case
from authoring.settings import Settings
from authoring.store.tables import QuestionRow
from authoring.workspace import Workspace


@dataclass(frozen=True)
class Forecast:
    """What checking a set would send out, and which of its questions models have solved."""

    due: Counter[str]
    """The number of calls that are due, by the label of each service."""
    fallen: dict[str, list[str]]
    """The ids of the questions that fail because a model solved them, each with its solvers."""


def forecast(
    workspace: Workspace, actor: Actor, set_name: str, among: Collection[str] | None = None
) -> Forecast:
    """Return the forecast for a set's questions, or only for the ids in `among`."""
    sums = sum_over_set(workspace, actor, set_name, CALLS_DUE, among)
    fallen = {id_: sorted(solvers) for id_, solvers in nested_group_counts(sums, "fell").items()}
    return Forecast(_by_service(workspace.settings, sums), fallen)


def estimate(settings: Settings, cases: Iterable[Case], only: Collection[str] = ()) -> Counter[str]:
    """Count the calls that are due, by service. Replies yet to come may add some for the judge."""
    return _by_service(settings, sum((_calls_due(case, only) for case in cases), Sums()))


def _by_service(settings: Settings, sums: Sums) -> Counter[str]:
    due = Counter({search_label(settings): sums["searches",]})
    due.update(group_counts(sums, "model"))
    due[judge_label(settings)] += sums["judge",]
    return +due


def _calls_due(case: Case, only: Collection[str] = ()) -> Sums:
    due = Sums()
    if (names := checks_to_run(case, only)) is None:
        return due
    for module in calls_modules(names):
        due.update(module.calls_due(case))
    if case.judge and grades_answers(only) and not case.services.judge_refusal():
        due["judge",] += len(case.ungraded)
    return due


def _question_sums(row: QuestionRow, case: Case) -> Sums:
    """Return one question's part of a forecast: its due calls, and the models that solved it."""
    share = _calls_due(case)
    if row.stage != "retired" and "models:failed" in row.unmet:
        for reply in case.replies:
            if case.outcome(reply) == "solved":
                share["fell", row.id, reply.solver.label] = 1
    return share


CALLS_DUE = Measure("checks", _question_sums)
