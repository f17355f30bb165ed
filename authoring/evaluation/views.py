"""Showing runs to a person: cached standings, which hold no answer, and traces, which do."""

from collections.abc import Hashable
from pathlib import Path

from sqlalchemy import func
from sqlmodel import col, select

from authoring.evaluation.grading import results_of
from authoring.evaluation.runs import find_run
from authoring.evaluation.standings import RunStanding, standing
from authoring.people.exposure import expose_all
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set
from authoring.releases.releases import list_releases
from authoring.review.rounds import rounds_of
from authoring.store.tables import JudgementRow, QuestionRow, RecordRow, ReleaseRow, SampleRow
from authoring.workspace import Workspace

_standings: dict[tuple[Path, str], tuple[Hashable, RunStanding]] = {}


def stamp_of(workspace: Workspace, actor: Actor, run_id: str) -> Hashable:
    """Return a cheap cache key that changes whenever the run's results may have changed."""
    with workspace.database.transaction(writes=False) as db:
        run = find_run(db, actor, run_id)[1]
        in_set = col(QuestionRow.set_name) == run.set
        queries = [
            select(func.count()).where(SampleRow.run_id == run.id),
            select(func.count()).where(JudgementRow.set_name == run.set),
            select(func.count()).where(ReleaseRow.set_name == run.set),
        ]
        if not run.release or rounds_of(db, run.set, "study"):
            by_people = col(RecordRow.kind).in_(("attempt", "verdict"))
            records = select(func.count()).select_from(RecordRow).join(QuestionRow)
            queries.append(records.where(in_set, by_people))
        if not run.release:
            queries.append(select(func.sum(QuestionRow.revision)).where(in_set))
        counts = [db.exec(query).one() for query in queries]
    return run.id, run.name, run.warning, workspace.settings.judge.model, *counts


def standing_of(workspace: Workspace, actor: Actor, run_id: str) -> RunStanding:
    """Return a run's standing, which is computed again only when the run's stamp has changed."""
    stamp, key = stamp_of(workspace, actor, run_id), (workspace.root, run_id)
    if key not in _standings or _standings[key][0] != stamp:
        results = results_of(workspace, actor, run_id)
        run = results.run
        if run.release:
            question_set = list_releases(workspace, actor, run.set)[run.release - 1].set
        else:
            with workspace.database.transaction(writes=False) as db:
                question_set = find_set(db, actor, run.set, Action.LEAD)
        _standings[key] = stamp, standing(results, question_set.protocol)
    return _standings[key][1]


def record_trace_exposure(
    workspace: Workspace, actor: Actor, run_id: str, question_id: str
) -> None:
    """Record the actor's exposure to a question of a run.

    Call this before showing the question's samples, answer or trail from the run's results.
    """
    with workspace.database.transaction() as db:
        run = find_run(db, actor, run_id)[1]
        query = select(QuestionRow.id).filter_by(id=question_id, set_name=run.set)
        expose_all(db, actor, db.exec(query).all())
