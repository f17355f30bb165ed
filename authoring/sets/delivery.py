"""A lead's view of delivery: the pace, where drafts fall, and what a ready question takes.

Only leads may ask, since a change in these figures would tell a solver how their attempt fared.
"""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date

from sqlmodel import func, select

from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, read_set
from authoring.questions.cached_statistics import Measure, Sums, sum_over_set
from authoring.questions.indexed_columns import unmet_checks
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import first_failure, required_checks
from authoring.sets.costs import Cost, costs_of, total_of
from authoring.sets.pace import DeliveryPace, ReadyDay, pace_of
from authoring.store.hidden_questions import including_hidden
from authoring.store.tables import EffortRow, QuestionRow, now
from authoring.workspace import Workspace
from schemas.records import Arrival, Attempt


@dataclass(frozen=True)
class Delivery:
    """How a set is coming along, and all that has gone into it, drafts that fell included."""

    pace: DeliveryPace
    made_here: int
    """The number of ready questions, whatever the quotas, leaving out unedited imports."""
    costs: dict[str, Cost]
    """The calls to models, by what they were for."""
    minutes: dict[str, float]
    """People's time in `writing`, `verifying` and `solving`."""

    @property
    def cost(self) -> Cost:
        return total_of(self.costs.values())


def delivery_of(workspace: Workspace, actor: Actor, set_name: str) -> Delivery:
    """Return a set's pace, and the money and time that have gone into it."""
    sums = sum_over_set(workspace, actor, set_name, DELIVERY)
    ready = [
        ReadyDay(date.fromisoformat(key[1]), key[2], number, is_imported=key[0] == "imported")
        for key, number in sums.items()
        if key[0] in ("ready", "imported")
    ]
    effort = select(EffortRow.task, func.sum(EffortRow.seconds)).join(QuestionRow)
    effort = effort.filter_by(set_name=set_name).group_by(EffortRow.task)
    with workspace.database.transaction(writes=False) as db:
        quotas, costs = find_set(db, actor, set_name, Action.LEAD).quotas, costs_of(db, set_name)
        seconds = {**dict(db.exec(including_hidden(effort)).all()), "solving": sums["solving",]}
    return Delivery(
        pace_of(ready, quotas, now().date()),
        sum(day.questions for day in ready if not day.is_imported),
        costs,
        {task: seconds.get(task, 0) / 60 for task in ("writing", "verifying", "solving")},
    )


def falls_by_check(workspace: Workspace, actor: Actor, set_name: str) -> dict[str, int]:
    """Count the questions at the first check that each fails.

    Drafts and retired questions count too, as they do in a release's datasheet.
    """
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, question_set):
        fell = Counter[str](dict.fromkeys(required_checks(question_set.protocol), 0))
        query = select(QuestionRow.unmet, func.count()).filter_by(set_name=set_name)
        for unmet, number in db.exec(query.group_by(QuestionRow.stage, QuestionRow.unmet)):
            if check := first_failure(unmet_checks(unmet)):
                fell[check] += number
    return dict(fell)


def _delivery_share(row: QuestionRow, case: Case) -> Sums:
    """Return the time of a question's blind attempts and, if it is ready, the day it first was."""
    share, is_import = Sums(), bool(case.bodies(Arrival))
    for record in case.records:
        came_with_it = is_import and record.at <= row.created_at
        if isinstance(attempt := record.body, Attempt) and not came_with_it:
            # Nobody knows when an abandoned attempt was left, and a study comes after the release.
            counts = attempt.outcome != "abandoned" and not attempt.study
            share["solving",] += round(attempt.seconds) if counts else 0
    if row.stage == "ready" and row.first_ready_at:
        group = "imported" if is_import and row.first_ready_revision == 1 else "ready"
        share[group, row.first_ready_at.astimezone(UTC).date().isoformat(), row.topic] = 1
    return share


DELIVERY = Measure("delivery", _delivery_share, ("arrival", "attempt"))
