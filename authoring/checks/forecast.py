"""Before a run over many questions: the calls that are due, and which questions have fallen."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from authoring.checks.due_work import checks_to_run
from authoring.people.permissions import Actor
from authoring.questions.cached_statistics import Measure, Sums, add_up, by_two, of_kind
from authoring.rules.gate import anchor, evidence, models, queries, search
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
    """The calls that are due, by service. Replies yet to come may add some for the judge."""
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
    video, node = case.draft.video, case.draft.anchor_node
    if "search" in names:
        due["searches",] += _searches_due(case)
    if "models" in names:
        for member in case.panel:
            due["model", member.label] += len(models.tries_left(case, member))
    if "anchor" in names and video and node and not anchor.unmarked(video):
        due.update(("model", one.label) for one in anchor.unguessed(case, video, node).values())
    if case.judge and "evidence" in names:
        due["judge",] += len(list(evidence.unjudged(case)))
    if case.judge and (not only or {"models", "reviewers"} & set(only)):
        due["judge",] += len(case.ungraded)
    return due


def _searches_due(case: Case) -> int:
    draft, answered = case.draft, search.answered(case)
    own = sum(
        not queries.refusal(draft, query, answered)
        for query in queries.honest(draft, draft.searches)
    )
    return max(own, case.protocol.searches - len(answered))


def _share(row: QuestionRow, case: Case) -> Sums:
    share = _due(case)
    if row.stage != "retired" and "models:failed" in row.unmet:
        for reply in case.bodies(Reply, case.wordings):
            if reply.answer and case.grade(reply.answer) == "correct":
                share["fell", row.id, reply.solver.label] = 1
    return share


_CHECKS = Measure("checks", _share)
