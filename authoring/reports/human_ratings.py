"""People's blind scores. The reference is rated too, unlabelled, among the systems' reports."""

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
from schemas.race import TOP, Rating, Shown
from schemas.reports import Criterion, Dimension, Task

_RATING, _SHOWN = "rating", "race shown"


@dataclass(frozen=True)
class ToRate:
    """All that a rater is given. It has no place for a system's name or for a score."""

    key: str
    prompt: str
    criteria: dict[Dimension, tuple[Criterion, ...]]
    text: str
    place: int
    of: int
    """Reports for this task."""


@dataclass(frozen=True)
class Pile:
    next: ToRate | None
    rated: int
    left: int
    not_blind: int
    """Tasks that are left out, since this person knows their reference or who wrote for them."""


def rating_key(task: Task, article: str) -> str:
    return digest(task.prompt, article)


def ratings_in(db: Session, set_name: str) -> dict[str, dict[str, Rating]]:
    """By key and person. A person's latest replaces their earlier ones."""
    return {key: dict(made) for key, made in notes_in(db, set_name, _RATING, Rating).items()}


def next_to_rate(workspace: Workspace, actor: Actor, set_name: str) -> Pile:
    """Everybody takes the tasks in one order, so that their work overlaps from the start."""
    with workspace.database.transaction(writes=False) as db:
        piles, not_blind = _piles(db, actor, set_name)
        done = {key for key, made in ratings_in(db, set_name).items() if actor.name in made}
    every = {key for _, articles in piles for key in articles}
    upcoming = None
    for task, articles in piles:
        if waiting := articles.keys() - done:
            key = min(waiting, key=lambda key: digest(actor.name, key))
            text, place = strip_citations(articles[key]), len(articles) - len(waiting) + 1
            upcoming = ToRate(key, task.prompt, task.criteria, text, place, len(articles))
            break
    return Pile(upcoming, len(done), len(every - done), not_blind)


def rate(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    key: str,
    points: Mapping[Dimension, float | None],
) -> None:
    with workspace.database.transaction(writes=False) as db:
        piles = _piles(db, actor, set_name)[0]
    if not any(key in articles for _, articles in piles):
        raise ConflictError(
            "This report has changed, or you have since seen who wrote for its task. "
            "Nothing was saved: go on with the next one."
        )
    try:
        rating = Rating.model_validate({"points": points})
    except ValidationError:
        raise InputError(f"Give each of the four dimensions a score from 0 to {TOP}.") from None
    with workspace.database.transaction() as db:
        add_note(db, actor, set_name, _RATING, key, rating)


def give_up_blindness(workspace: Workspace, actor: Actor, set_name: str, task_id: int) -> None:
    """Call this before showing a report beside its system's name or its scores."""
    with workspace.database.transaction(writes=False) as db:
        report_set(db, actor, set_name, Action.LEAD)
        if task_id in _shown(db, actor, set_name):
            return
    with workspace.database.transaction() as db:
        add_note(db, actor, set_name, _SHOWN, digest(actor.name), Shown(task=task_id))


def _shown(db: Session, actor: Actor, set_name: str) -> set[int]:
    made = notes_in(db, set_name, _SHOWN, Shown).get(digest(actor.name), [])
    return {one.task for _, one in made}


def _piles(
    db: Session, actor: Actor, set_name: str
) -> tuple[list[tuple[Task, dict[str, str]]], int]:
    """The texts that this person may rate, by task and key; and how many tasks they may not."""
    states = states_in(db, report_set(db, actor, set_name, Action.VERIFY)).values()
    tasks, shown = [one.task for one in states if not one.retired], _shown(db, actor, set_name)
    # Whoever wrote or reviewed a task has read its reference, and would know it in the pile.
    shown |= {s.task.id for s in states if actor.name in (*s.writers, *s.votes, *s.earlier)}
    written: dict[int, list[str]] = {}
    for report in reports_in(db, set_name):
        written.setdefault(report.task, []).append(report.article)
    ready = [task for task in tasks if task.id in written and not lacking(task)]
    piles = [
        (task, {rating_key(task, text): text for text in (task.reference, *written[task.id])})
        for task in sorted(ready, key=lambda task: digest(task.id))  # ids often run by topic
        if task.id not in shown
    ]
    return piles, len(ready) - len(piles)
