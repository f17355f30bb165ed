"""Before a run over many questions: the calls that are due, and which questions have fallen."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from authoring.checks.due_work import checks_to_run, grades_answers
from authoring.checks.observed import calls_modules
from authoring.people.permissions import Actor
from authoring.questions.cached_statistics import Measure, Sums, add_up, by_two, of_kind
from authoring.rules.gate.case import Case
from authoring.settings import Settings
from authoring.store.tables import QuestionRow
from authoring.workspace import Workspace
from schemas.records import Reply


@dataclass(frozen=True)
class Forecast:
    due: Counter[str]
    fallen: dict[str, list[str]]
    """The questions that fail because a model solved them, each with who did."""


def forecast(
    workspace: Workspace, actor: Actor, set_name: str, among: Collection[str] | None = None
) -> Forecast:
    sums = add_up(workspace, actor, set_name, _CHECKS, among)
    fallen = {id_: sorted(solvers) for id_, solvers in by_two(sums, "fell").items()}
    return Forecast(_by_service(workspace.settings, sums), fallen)


def estimate(settings: Settings, cases: Iterable[Case], only: Collection[str] = ()) -> Counter[str]:
    """Count the calls that are due, by service. Replies yet to come may add some for the judge."""
    return _by_service(settings, sum((_due(case, only) for case in cases), Sums()))


def _by_service(settings: Settings, sums: Sums) -> Counter[str]:
    due = Counter({f"{settings.search.engine} (searches)": sums["searches",]})
    due.update(of_kind(sums, "model"))
    due[f"{settings.judge.model} (judge)"] += sums["judge",]
    return +due


def _due(case: Case, only: Collection[str] = ()) -> Sums:
    due = Sums()
    if (names := checks_to_run(case, only)) is None:
        return due
    for module in calls_modules(names):
        due.update(module.calls_due(case))
    if case.judge and grades_answers(only) and not case.services.judge_refusal():
        due["judge",] += len(case.ungraded)
    return due


def _share(row: QuestionRow, case: Case) -> Sums:
    share = _due(case)
    if row.stage != "retired" and "models:failed" in row.unmet:
        for reply in case.bodies(Reply, case.wordings):
            if reply.answer and case.grade(reply.answer) == "correct":
                share["fell", row.id, reply.solver.label] = 1
    return share


_CHECKS = Measure("checks", _share)
