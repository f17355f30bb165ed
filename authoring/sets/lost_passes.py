"""Telling a lead which questions passed the gate before an upgrade, and no longer do."""

from collections import defaultdict
from dataclasses import dataclass

from sqlmodel import col, delete, select

from authoring.people.permissions import Action, Actor, allowed
from authoring.questions.access import find_set, read_set
from authoring.questions.indexed_columns import unmet_checks
from authoring.rules.text.words import pluralise
from authoring.store.tables import EarlierPassRow, EntryRow, QuestionRow, ReleaseRow
from authoring.workspace import Workspace


@dataclass(frozen=True)
class LostPass:
    """A question that was ready under the old rules, and is not now."""

    id: str
    unmet: dict[str, str]
    """The status of each check that it does not clear, by the check's name."""
    releases: list[int]
    """The numbers of the releases that hold it."""

    @property
    def checks_label(self) -> str:
        unmet = ", ".join(f"{name} {status}" for name, status in self.unmet.items())
        return unmet.replace("_", " ")

    @property
    def releases_label(self) -> str:
        numbers = ", ".join(map(str, self.releases))
        return f"release {numbers}" if numbers else "not released"


def lost_passes(workspace: Workspace, actor: Actor, set_name: str) -> list[LostPass]:
    """List the questions that no longer pass, with the released ones first.

    A question leaves the list when it passes again, or is retired.
    """
    with read_set(workspace, actor, set_name, Action.LEAD) as (db, _):
        passed_before = select(EarlierPassRow.question_id).filter_by(set_name=set_name)
        query = select(QuestionRow.id, QuestionRow.unmet).where(
            col(QuestionRow.id).in_(passed_before),
            col(QuestionRow.stage).not_in(("ready", "retired")),
        )
        if not (unmet := dict(db.exec(query.order_by(col(QuestionRow.id))).all())):
            return []
        entries = select(EntryRow.question_id, ReleaseRow.number).join(ReleaseRow)
        entries = entries.where(ReleaseRow.set_name == set_name).order_by(col(ReleaseRow.number))
        releases = defaultdict(list)
        for question_id, number in db.exec(entries):
            releases[question_id].append(number)
    lost = [LostPass(id_, unmet_checks(checks), releases[id_]) for id_, checks in unmet.items()]
    return sorted(lost, key=lambda question: not question.releases)


def summary_of(lost: list[LostPass]) -> str:
    """Say how many questions no longer pass, and how many of those were released."""
    released = sum(bool(question.releases) for question in lost)
    if len(lost) == 1:
        which = "It is" if released else "It is not"
    elif released in (0, len(lost)):
        which = "They are all" if released else "None of them is"
    else:
        which = f"Of those, {released:,} {'is' if released == 1 else 'are'}"
    return (
        f"{pluralise(len(lost), 'question')} passed before the upgrade, but not under its stricter "
        f"rules. {which} in a release. Past releases have not changed."
    )


def count_lost_passes(workspace: Workspace, actor: Actor) -> dict[str, int]:
    """Count the questions that no longer pass, in each set that has some and the actor leads."""
    with workspace.database.transaction(writes=False) as db:
        names = db.exec(select(EarlierPassRow.set_name).distinct()).all()
        led = [name for name in sorted(names) if allowed(db, actor, Action.LEAD, name)]
    return {name: len(lost) for name in led if (lost := lost_passes(workspace, actor, name))}


def dismiss_lost_passes(workspace: Workspace, actor: Actor, set_name: str) -> None:
    """Stop telling the set's leads. The questions stay held back."""
    with workspace.database.transaction() as db:
        find_set(db, actor, set_name, Action.LEAD)
        db.exec(delete(EarlierPassRow).filter_by(set_name=set_name))
