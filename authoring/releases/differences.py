"""What changed between releases."""

import json
from dataclasses import dataclass

from sqlalchemy import func
from sqlmodel import Session, col, select

from authoring.errors import InputError
from authoring.people.exposure import expose_all
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, refuse_reports
from authoring.questions.changes import Change, changes
from authoring.releases.releases import documents_of
from authoring.review.rounds import revisions_in
from authoring.review.study_results import draft_of
from authoring.rules.text.words import counted
from authoring.store.tables import EntryRow, ReleaseRow
from authoring.workspace import Workspace


@dataclass(frozen=True)
class Erratum:
    id: str
    release: int
    """The last release that had the earlier answers."""
    before: tuple[str, ...]
    after: tuple[str, ...]


@dataclass(frozen=True)
class Difference:
    added: list[str]
    removed: list[str]
    changed: dict[str, list[Change]]
    errata: list[Erratum]
    questions: dict[str, str]
    """The text of each that was added, removed or changed."""

    @property
    def summary(self) -> str:
        return (
            f"{len(self.added):,} added, {len(self.removed):,} removed and {len(self.changed):,} "
            f"changed, with {counted(len(self.errata), 'erratum', 'errata')}."
        )

    @property
    def by_kind(self) -> dict[str, list[str]]:
        """The ids, gravest kind first. One that only changed its split or tier has moved."""
        corrected = {erratum.id for erratum in self.errata}
        kinds: dict[str, list[str]] = {"erratum": [], "changed": []}
        kinds |= {"removed": self.removed, "added": self.added, "moved": []}
        for id_, found in self.changed.items():
            moved = all(one.what in ("Split", "Tier") for one in found)
            kinds["erratum" if id_ in corrected else "moved" if moved else "changed"].append(id_)
        return kinds


def compare(workspace: Workspace, actor: Actor, set_name: str, old: int, new: int) -> Difference:
    if old > new:
        raise InputError(f"Give the earlier release first: {new}, and then {old}.")
    changed, corrected = {}, []
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(find_set(db, actor, set_name, Action.LEAD))
        before, after = revisions_in(db, set_name, old), revisions_in(db, set_name, new)
        for id_ in (id_ for id_ in after if before.get(id_, after[id_]) != after[id_]):
            was, is_ = draft_of(db, id_, before[id_]), draft_of(db, id_, after[id_])
            moved = [Change("Topic", was.topic, is_.topic)] if was.topic != is_.topic else []
            if found := changes(was, is_) + moved:
                changed[id_] = found
            if was.answers != is_.answers:
                corrected.append(Erratum(id_, old, was.answers, is_.answers))
        was_placed = _places(db, set_name, old)
        for id_, place in _places(db, set_name, new).items():
            for change in map(Change, ("Split", "Tier"), was_placed.get(id_, place), place):
                if change.before != change.after:
                    changed.setdefault(id_, []).append(change)
        added = [id_ for id_ in after if id_ not in before]
        removed, revisions = [id_ for id_ in before if id_ not in after], before | after
        texts = {i: draft_of(db, i, revisions[i]).question for i in (*added, *removed, *changed)}
    with workspace.database.transaction() as db:
        expose_all(db, actor, texts)
    return Difference(added, removed, changed, corrected, texts)


def _places(db: Session, set_name: str, release: int) -> dict[str, tuple[str, str]]:
    """By id, its split and its tier, which belong to the release and not to a revision."""
    entries = map(json.loads, documents_of(db, set_name, release))
    return {one["id"]: (one["split"] or "", one["tier"] or "") for one in entries}


def errata_of(db: Session, set_name: str, release: int) -> list[Erratum]:
    """The answers of earlier releases that this one corrects. The caller has checked permission."""
    revisions, found = revisions_in(db, set_name, release), {}
    last = func.max(ReleaseRow.number)
    earlier = (
        select(EntryRow.question_id, EntryRow.revision, last)
        .join(ReleaseRow)
        .where(ReleaseRow.set_name == set_name, ReleaseRow.number < release)
        .group_by(col(EntryRow.question_id), col(EntryRow.revision))
    )
    for id_, revision, number in db.exec(earlier.order_by(last, col(EntryRow.question_id))).all():
        if revisions.get(id_, revision) != revision:
            before, after = (draft_of(db, id_, one).answers for one in (revision, revisions[id_]))
            if before != after:
                found[id_, before] = Erratum(id_, number, before, after)
    return list(found.values())
