"""People's blind ratings of reports. The reference is rated too, unlabelled, among the others."""

from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import ValidationError
from sqlmodel import Session

from authoring.errors import ConflictError, InputError
from authoring.people.permissions import Action, Actor
from authoring.reports.access import add_note, notes_in, report_set, reports_in
from authoring.reports.citations import strip_citations
from authoring.reports.race import lacking
from authoring.reports.tasks import states_in
from authoring.rules.gate.keys import digest
from authoring.workspace import Workspace
from schemas.race import MAX_SCORE, Rating, Shown
from schemas.reports import Criterion, Dimension, Task

_RATING, _SHOWN = "rating", "race shown"


@dataclass(frozen=True)
class ReportToRate:
    """One report as a rater is shown it. It has no field for a system's name or for a score."""

    key: str
    prompt: str
    criteria: dict[Dimension, tuple[Criterion, ...]]
    text: str
    place: int
    of: int
    """The number of texts to rate for this task, of which this one is number `place`."""


@dataclass(frozen=True)
class RatingQueue:
    """A rater's queue: the next report, and how many are rated and left."""

    next: ReportToRate | None
    rated: int
    left: int
    not_blind: int
    """The number of tasks left out because this person knows their reference or their systems."""


def rating_key(task: Task, article: str) -> str:
    """Return the key of a text's ratings, which depends only on the prompt and the text."""
    return digest(task.prompt, article)


def ratings_in(db: Session, set_name: str) -> dict[str, dict[str, Rating]]:
    """Return each person's latest rating of each text, by rating key and then by person."""
    return {key: dict(notes) for key, notes in notes_in(db, set_name, _RATING, Rating).items()}


def next_to_rate(workspace: Workspace, actor: Actor, set_name: str) -> RatingQueue:
    """Return the actor's queue, with the next report that they should rate.

    Everybody takes the tasks in the same order, so that their ratings overlap from the start.
    """
    with workspace.database.transaction(writes=False) as db:
        piles, not_blind = _texts_to_rate(db, actor, set_name)
        done = {key for key, notes in ratings_in(db, set_name).items() if actor.name in notes}
    all_keys = {key for _, articles in piles for key in articles}
    upcoming = None
    for task, articles in piles:
        if waiting := articles.keys() - done:
            key = min(waiting, key=lambda key: digest(actor.name, key))
            text, place = strip_citations(articles[key]), len(articles) - len(waiting) + 1
            upcoming = ReportToRate(key, task.prompt, task.criteria, text, place, len(articles))
            break
    return RatingQueue(upcoming, len(done), len(all_keys - done), not_blind)


def rate(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    key: str,
    points: Mapping[Dimension, float | None],
) -> None:
    """Store the actor's points for the text with this key, if they may still rate it blind."""
    with workspace.database.transaction(writes=False) as db:
        piles = _texts_to_rate(db, actor, set_name)[0]
    if not any(key in articles for _, articles in piles):
        raise ConflictError(
            "This report has changed, or you have since seen who wrote for its task. "
            "Nothing was saved: go on with the next one."
        )
    try:
        rating = Rating.model_validate({"points": points})
    except ValidationError:
        raise InputError(
            f"Give each of the four dimensions a score from 0 to {MAX_SCORE}."
        ) from None
    with workspace.database.transaction() as db:
        add_note(db, actor, set_name, _RATING, key, rating)


def record_unblinding(workspace: Workspace, actor: Actor, set_name: str, task_id: int) -> None:
    """Record that the actor can no longer rate this task blind.

    Call this before showing a report beside its system's name or its scores.
    """
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
        if task_id in _unblinded_tasks(db, actor, set_name):
            return
    with workspace.database.transaction() as db:
        add_note(db, actor, set_name, _SHOWN, digest(actor.name), Shown(task=task_id))


def _unblinded_tasks(db: Session, actor: Actor, set_name: str) -> set[int]:
    """Return the ids of the tasks whose systems or scores the actor has been shown."""
    notes = notes_in(db, set_name, _SHOWN, Shown).get(digest(actor.name), [])
    return {note.task for _, note in notes}


def _texts_to_rate(
    db: Session, actor: Actor, set_name: str
) -> tuple[list[tuple[Task, dict[str, str]]], int]:
    """Return each task that the actor may rate with its texts by key, and how many they may not."""
    states = states_in(db, report_set(db, actor, set_name, Action.VERIFY)).values()
    tasks, shown = (
        [state.task for state in states if not state.retired],
        _unblinded_tasks(db, actor, set_name),
    )
    # Whoever wrote or reviewed a task has read its reference, and would know it in the pile.
    shown |= {
        state.task.id
        for state in states
        if actor.name in (*state.writers, *state.votes, *state.earlier)
    }
    written: dict[int, list[str]] = {}
    for report in reports_in(db, set_name):
        written.setdefault(report.task, []).append(report.article)
    ready = [task for task in tasks if task.id in written and not lacking(task)]
    piles = [
        (task, {rating_key(task, text): text for text in (task.reference, *written[task.id])})
        # The tasks are shuffled by digest, because their ids often run by topic.
        for task in sorted(ready, key=lambda task: digest(task.id))
        if task.id not in shown
    ]
    return piles, len(ready) - len(piles)
