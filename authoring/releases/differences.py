"""Comparing two releases of a set, and finding the answers that a release corrects."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from sqlalchemy import func
from sqlmodel import Session, col, select

from authoring.errors import InputError
from authoring.people.exposure import expose_all
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_set, refuse_reports
from authoring.questions.changes import Change, changes
from authoring.releases.corrections import corrections_by_release
from authoring.releases.releases import documents_of
from authoring.review.rounds import revisions_in
from authoring.review.study_results import draft_of
from authoring.rules.text.words import pluralise
from authoring.store.tables import EntryRow, ReleaseRow
from authoring.workspace import Workspace


@dataclass(frozen=True)
class Erratum:
    """A correction to a question's accepted answers since an earlier release."""

    id: str
    release: int
    """The last release that had the earlier answers."""
    before: tuple[str, ...]
    after: tuple[str, ...]

    @property
    def change(self) -> Change:
        return Change("Answers", " | ".join(self.before), " | ".join(self.after))


@dataclass(frozen=True)
class Difference:
    """The questions that were added, removed or changed between two releases, by id."""

    added: list[str]
    removed: list[str]
    changed: dict[str, list[Change]]
    errata: list[Erratum]
    questions: dict[str, str]
    """The text of each question that was added, removed, changed or corrected, by id."""

    @property
    def summary(self) -> str:
        return (
            f"{len(self.added):,} added, {len(self.removed):,} removed and {len(self.changed):,} "
            f"changed, with {pluralise(len(self.errata), 'erratum', 'errata')}."
        )

    @property
    def by_kind(self) -> dict[str, list[str]]:
        """The ids of the questions, grouped by kind of change, with the most serious kind first.

        A question counts as "moved" if only its split or its tier changed.
        """
        corrected = dict.fromkeys(erratum.id for erratum in self.errata)
        kinds: dict[str, list[str]] = {"erratum": list(corrected), "changed": []}
        kinds |= {"removed": self.removed, "added": self.added, "moved": []}
        for id_, its_changes in self.changed.items():
            if id_ not in corrected:
                moved = all(change.what in ("Split", "Tier") for change in its_changes)
                kinds["moved" if moved else "changed"].append(id_)
        return kinds


def compare(workspace: Workspace, actor: Actor, set_name: str, old: int, new: int) -> Difference:
    """Compare two releases by number, and record that the actor saw the answers that differ."""
    if old > new:
        raise InputError(f"Give the earlier release first: {new}, and then {old}.")
    changed = {}
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(find_set(db, actor, set_name, Action.LEAD))
        before, after = revisions_in(db, set_name, old), revisions_in(db, set_name, new)
        for id_ in (id_ for id_ in after if before.get(id_, after[id_]) != after[id_]):
            old_draft, new_draft = draft_of(db, id_, before[id_]), draft_of(db, id_, after[id_])
            topic_change = (
                [Change("Topic", old_draft.topic, new_draft.topic)]
                if old_draft.topic != new_draft.topic
                else []
            )
            if found := changes(old_draft, new_draft) + topic_change:
                changed[id_] = found
        corrections = corrections_by_release(db, set_name)
        old_keys, new_keys = before | corrections[old], after | corrections[new]
        corrected = _errata(db, ((id_, number, old) for id_, number in old_keys.items()), new_keys)
        old_places = _splits_and_tiers(db, set_name, old)
        for id_, place in _splits_and_tiers(db, set_name, new).items():
            for change in map(Change, ("Split", "Tier"), old_places.get(id_, place), place):
                if change.before != change.after:
                    changed.setdefault(id_, []).append(change)
        added = [id_ for id_ in after if id_ not in before]
        removed, revisions = [id_ for id_ in before if id_ not in after], old_keys | new_keys
        listed = (*added, *removed, *changed, *(erratum.id for erratum in corrected))
        texts = {id_: draft_of(db, id_, revisions[id_]).question for id_ in listed}
    with workspace.database.transaction() as db:
        expose_all(db, actor, texts)
    return Difference(added, removed, changed, corrected, texts)


def _splits_and_tiers(db: Session, set_name: str, release: int) -> dict[str, tuple[str, str]]:
    """Return each question's split and tier by id. Both belong to a release, not a revision."""
    entries = map(json.loads, documents_of(db, set_name, release))
    return {entry["id"]: (entry["split"] or "", entry["tier"] or "") for entry in entries}


def errata_of(db: Session, set_name: str, release: int) -> list[Erratum]:
    """Return the answers that a release corrects, also of questions that it leaves out.

    The caller has checked permission.
    """
    corrections = corrections_by_release(db, set_name)
    last = func.max(ReleaseRow.number)
    earlier = (
        select(EntryRow.question_id, EntryRow.revision, last)
        .join(ReleaseRow)
        .where(ReleaseRow.set_name == set_name, ReleaseRow.number < release)
        .group_by(col(EntryRow.question_id), col(EntryRow.revision))
    )
    given = [*db.exec(earlier)]
    for number in range(1, release):
        given += [(id_, revision, number) for id_, revision in corrections[number].items()]
    given.sort(key=lambda key: (key[2], key[0]))
    return _errata(db, given, revisions_in(db, set_name, release) | corrections[release])


def _errata(
    db: Session, given: Iterable[tuple[str, int, int]], revisions: Mapping[str, int]
) -> list[Erratum]:
    """Compare the answers that were given, each as (id, revision, release), with later ones."""
    found = {}
    for id_, revision, number in given:
        if revisions.get(id_, revision) != revision:
            before, after = (
                draft_of(db, id_, version).answers for version in (revision, revisions[id_])
            )
            if before != after:
                found[id_, before] = Erratum(id_, number, before, after)
    return list(found.values())
