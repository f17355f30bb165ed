"""Making a release from the questions that pass the gate, and reading releases back.

The questions are read from one snapshot of the database, so that no writer waits while the gate is
run on them.
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sqlmodel import Session, col, insert, select

from authoring.errors import ConflictError, InputError, NotFoundError
from authoring.people.events import EXPORTED, log
from authoring.people.exposure import expose_all
from authoring.people.permissions import Action, Actor
from authoring.questions.access import cases_by_id, find_set, questions_in
from authoring.releases.bundle import Bundle, Entries
from authoring.releases.corrections import corrections_left_out
from authoring.releases.entries import entries_of
from authoring.releases.splits import choose_public
from authoring.review.rounds import revisions_in
from authoring.review.study_results import draft_of
from authoring.rules.coauthor.provenance import CoAuthoringCounter
from authoring.rules.gate.gate import ask_gate, first_failure
from authoring.rules.gate.keys import digest
from authoring.rules.text.words import pluralise
from authoring.store.spool import Spool
from authoring.store.tables import EntryRow, QuestionRow, ReleaseRow, now
from authoring.workspace import Workspace
from schemas.gate import CheckName, Status
from schemas.records import RULES_VERSION
from schemas.sets import Edition, Entry


class _PassedQuestion(NamedTuple):
    revision: int
    topic: str
    tier: str


def drafts(workspace: Workspace, actor: Actor, set_name: str) -> Bundle:
    """Return every question that is not retired, whatever its checks say, without making a release.

    The list of questions is fixed now. Their contents are loaded when the first entry is read.
    """
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        ids, retired = questions_in(db, set_name)
        fell = _count_first_failures(
            entry.unmet for entry in entries_of(workspace, db, question_set, retired)
        )

    def source() -> Iterator[Entry]:
        with workspace.database.transaction(writes=False) as db:
            yield from entries_of(workspace, db, question_set, ids)

    written = len(ids) + len(retired)
    edition = Edition(
        set=question_set,
        release=None,
        made_at=now(),
        written=written,
        fell=fell,
        rules_version=RULES_VERSION,
    )
    entries = Entries.lazy(workspace.root, len(ids), source())
    return _record_handover(actor, Bundle(workspace, edition, entries), ids)


def make_release(
    workspace: Workspace, actor: Actor, set_name: str, public_share: float | None = None
) -> Edition:
    """Freeze the questions that pass the gate as the next release, and return its description.

    No release is made if nothing passes, and the result then has no number. If the last release has
    the same contents and was checked under today's rules, it is returned. Without a `public_share`,
    the last release's share is used. Nobody is shown an answer.
    """
    if public_share is not None and not 0 <= public_share <= 1:
        raise InputError("The public part must be between 0 and 100 per cent.")
    past = list_releases(workspace, actor, set_name)
    edition, chosen, documents = _gather_passing(workspace, actor, set_name)
    if not chosen:
        return edition
    share = past[-1].public_share if public_share is None and past else public_share
    public = set()
    if share is not None:
        share = float(share)  # 0 and 0.0 have different digests
        with workspace.database.transaction(writes=False) as db:
            known, private = (
                set(db.exec(select(EntryRow.question_id).where(EntryRow.split == split)))
                for split in ("public", "private")
            )
        public = choose_public({k: v[1:] for k, v in chosen.items()}, share, known, private)
    contents = digest(edition.digest, share, sorted(public))
    edition = edition.but(release=len(past) + 1, public_share=share, digest=contents)

    def frozen() -> Iterator[str]:
        for entry in map(Entry.model_validate_json, documents):
            split = "public" if entry.id in public else "private"
            yield entry.model_copy(update={"split": split}).model_dump_json()

    final = documents if share is None else Spool(workspace.root, frozen())
    with workspace.database.transaction() as db:
        editions = _editions(db, set_name)
        last = editions[-1] if editions else None
        if last and (last.digest, last.rules_version) == (contents, edition.rules_version):
            return last.but(held_back=edition.held_back)
        if len(editions) != len(past):
            raise ConflictError("Somebody made another release at the same moment. Try again.")
        row = ReleaseRow(
            set_name=set_name,
            number=len(past) + 1,
            person=actor.name,
            made_at=edition.made_at,
            document=edition.model_dump_json(),
        )
        db.add(row)
        db.flush()
        rows = (
            {
                "release_id": row.id,
                "position": position,
                "question_id": id_,
                "revision": chosen[id_].revision,
                "split": None if share is None else "public" if id_ in public else "private",
                "document": document,
            }
            for position, (id_, document) in enumerate(zip(chosen, final, strict=True))
        )
        while batch := list(itertools.islice(rows, 500)):
            db.connection().execute(insert(EntryRow), batch)
    return edition


def freeze(
    workspace: Workspace, actor: Actor, set_name: str, public_share: float | None = None
) -> Bundle:
    """Make a release, and return it with its entries.

    If nothing passes, it has no entries and no number.
    """
    edition = make_release(workspace, actor, set_name, public_share)
    if not edition.release:
        return Bundle(workspace, edition, Entries(workspace.root))
    return Bundle(workspace, edition, release(workspace, actor, set_name, edition.release).entries)


def release(workspace: Workspace, actor: Actor, set_name: str, number: int) -> Bundle:
    """Return a numbered release with its entries, and record that the actor saw its answers."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        bundle = read_release(workspace, db, set_name, number)
        ids = revisions_in(db, set_name, number)
    return _record_handover(actor, bundle, ids)


def read_release(workspace: Workspace, db: Session, set_name: str, number: int) -> Bundle:
    """Load a numbered release with its entries.

    The caller must have checked permission, and must record any answers that it shows.
    """
    past = _editions(db, set_name)
    if not 1 <= number <= len(past):
        latest = f"The latest is {len(past)}." if past else "It has none yet."
        raise NotFoundError(f"{set_name} has no release {number}. {latest}")
    entries = Entries(workspace.root, documents_of(db, set_name, number))
    return Bundle(workspace, past[number - 1], entries)


def documents_of(db: Session, set_name: str, number: int) -> Iterable[str]:
    """Return the stored JSON of a release's entries, in order, loading a few at a time."""
    return db.exec(
        select(EntryRow.document)
        .join(ReleaseRow)
        .where(ReleaseRow.set_name == set_name, ReleaseRow.number == number)
        .order_by(col(EntryRow.position))
        .execution_options(yield_per=500)
    )


def list_releases(workspace: Workspace, actor: Actor, set_name: str) -> list[Edition]:
    """Return the descriptions of a set's releases, oldest first."""
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.LEAD)
        return _editions(db, set_name)


def why_held_back(
    workspace: Workspace, actor: Actor, set_name: str, ids: Iterable[str]
) -> dict[str, list[str]]:
    """Return, for each question by id, the current reason of each check that it does not meet.

    A reason may give the answer away, so the actor is recorded as having seen these answers.
    """
    found: dict[str, list[str]] = {id_: [] for id_ in ids}
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        if not found:
            return found
        own = set(db.exec(select(QuestionRow.id).where(QuestionRow.set_name == set_name)))
        found = {id_: reasons for id_, reasons in found.items() if id_ in own}
        for id_, case in cases_by_id(workspace, db, question_set, found):
            gate = ask_gate(replace(case, advises=False)).items()
            found[id_] = [
                f"{name}: {result.reason}" for name, result in gate if not result.allows_release
            ]
    with workspace.database.transaction() as db:
        expose_all(db, actor, found)
    return found


def _gather_passing(
    workspace: Workspace, actor: Actor, set_name: str
) -> tuple[Edition, dict[str, _PassedQuestion], Spool[str]]:
    """Run the gate on every question, since the stored stage is only an index.

    Returns the description of a release that has no number yet, the questions that pass by id, and
    the JSON of their entries in the same order.
    """
    chosen: dict[str, _PassedQuestion] = {}
    held: dict[str, dict[CheckName, Status]] = {}
    waived: dict[str, list[str]] = {}
    documents, co_authoring = Spool[str](workspace.root), CoAuthoringCounter()
    with workspace.database.transaction(writes=False) as db:
        question_set = find_set(db, actor, set_name, Action.LEAD)
        ids, retired = questions_in(db, set_name)
        for entry in entries_of(workspace, db, question_set, ids):
            if unmet := entry.unmet:
                held[entry.id] = unmet
                continue
            chosen[entry.id] = _PassedQuestion(entry.revision, entry.draft.topic, entry.tier or "")
            waived.update({entry.id: entry.waived} if entry.waived else {})
            documents.append(entry.model_dump_json())
            co_authoring.add(entry)
        dropped = [entry.unmet for entry in entries_of(workspace, db, question_set, retired)]
        corrected = corrections_left_out(db, set_name, _editions(db, set_name), chosen)
        new_answers = {id_: draft_of(db, id_, number).answers for id_, number in corrected.items()}
    # A release that corrects nothing has the digest that it had before corrections were kept.
    contents = (question_set.protocol, chosen, waived, *([new_answers] if corrected else []))
    edition = Edition(
        set=question_set,
        release=None,
        made_at=now(),
        held_back=held,
        written=len(ids) + len(retired),
        fell=_count_first_failures([*held.values(), *dropped]),
        digest=digest(*contents),
        corrected=corrected,
        co_authoring=co_authoring.total,
        rules_version=RULES_VERSION,
    )
    return edition, chosen, documents


def _count_first_failures(left_out: Iterable[dict[CheckName, Status]]) -> Counter[CheckName]:
    """Count, for each check, the questions that had it as their first failure."""
    return Counter(filter(None, map(first_failure, left_out)))


def _record_handover(actor: Actor, bundle: Bundle, ids: Iterable[str]) -> Bundle:
    """Record that the actor saw the answers and exported the bundle, and return the bundle."""
    if bundle.entries:
        detail = f"{bundle.edition.title}, {pluralise(len(bundle.entries), 'question')}"
        with bundle.workspace.database.transaction() as db:
            expose_all(db, actor, ids)
            log(db, actor, EXPORTED, detail, bundle.edition.set.name)
    return bundle


def _editions(db: Session, set_name: str) -> list[Edition]:
    query = select(ReleaseRow.document).where(ReleaseRow.set_name == set_name)
    return list(map(_parse_edition, db.exec(query.order_by(col(ReleaseRow.number)))))


@lru_cache(maxsize=32)
def _parse_edition(document: str) -> Edition:
    """Parse a release's description, which is long, since it names every question held back."""
    return Edition.model_validate_json(document)
