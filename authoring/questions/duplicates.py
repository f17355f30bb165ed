"""Warnings that take more than the draft: the set's other questions, and whole saved sources.

They say nothing of the other question, not even its id, since the reader may yet attempt it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path

from sqlalchemy import bindparam, func
from sqlmodel import Session, col, select

from authoring.errors import BacktrailError
from authoring.people.permissions import Action, Actor
from authoring.questions.access import find_question, find_set
from authoring.questions.likeness import is_of_anchor, keys_of
from authoring.rules.gate.advice import lifted
from authoring.rules.text.likeness import alike, terms
from authoring.rules.text.words import fold
from authoring.store.files import Files
from authoring.store.query_hints import without_index
from authoring.store.tables import LikenessRow, QuestionRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.sources import Reading

Buckets = dict[int, dict[str, str]]
"""For each key, the ids and texts of the questions that have it."""

_MESSAGES = {
    "near_duplicate": "Another question in this set has nearly the same words.",
    "reused_anchor": "Another question in this set starts from the same anchor.",
}
_CROWD = 20
"""A question is compared with so many under each key. A key that more share
comes of stock phrases, and true repeats share other keys as well."""
_SHARING = (
    select(LikenessRow.key, QuestionRow.id, QuestionRow.text)
    .join(QuestionRow)
    .where(col(LikenessRow.key).in_(bindparam("keys")))
    .where(without_index(QuestionRow.set_name) == bindparam("set"))
)
_SHARING_TWO = _SHARING.limit(2)
_last: dict[tuple[Path, str], tuple[object, dict[str, list[Finding]]]] = {}
"""Each set's repeats, which hold until a question is added, revised, retired or brought back."""


def warnings_for(
    workspace: Workspace, actor: Actor, question_id: str, draft: Draft
) -> list[Finding]:
    """What `lint` cannot see in this version of a question."""
    keys = keys_of(draft)
    with workspace.database.transaction(writes=False) as db:
        buckets = _buckets(db, find_question(db, actor, question_id, Action.READ).set_name, keys)
    repeats = _repeats({question_id: (draft.question, keys)}, buckets)
    return [*repeats.get(question_id, ()), *_lifted_elsewhere(workspace, draft)]


def duplicates_in(workspace: Workspace, actor: Actor, set_name: str) -> dict[str, list[Finding]]:
    """The saved questions of a set that repeat another's words or anchor, by id."""
    retired = func.count().filter(col(QuestionRow.stage) == "retired")
    state = select(
        func.count(), func.sum(QuestionRow.revision), retired, func.max(QuestionRow.since)
    )
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.READ)
        stamp = tuple(db.exec(state.where(QuestionRow.set_name == set_name)).one())
        known = _last.get((workspace.root, set_name))
        if not known or known[0] != stamp:
            known = _last[workspace.root, set_name] = (stamp, _in_set(db, set_name))
    return dict(known[1])


def _in_set(db: Session, set_name: str) -> dict[str, list[Finding]]:
    own = select(QuestionRow.id, QuestionRow.text).where(QuestionRow.set_name == set_name)
    texts, key = dict(db.exec(own).all()), col(LikenessRow.key)
    shared = select(key).group_by(key).having(func.count() > 1).correlate(None)
    buckets: Buckets = defaultdict(dict)
    questions: dict[str, tuple[str, list[int]]] = {}
    rows = select(key, LikenessRow.question_id).where(key.in_(shared))
    for name, question_id in db.connection().execute(rows).all():
        if question_id in texts:
            buckets[name][question_id] = texts[question_id]
            questions.setdefault(question_id, (texts[question_id], []))[1].append(name)
    return _repeats(dict(sorted(questions.items())), buckets)


def _buckets(db: Session, set_name: str, keys: set[int]) -> Buckets:
    buckets: Buckets = defaultdict(dict)
    anchors = set(filter(is_of_anchor, keys))
    # Of those that share an anchor, any other will do.
    for query, some in ((_SHARING, keys - anchors), *((_SHARING_TWO, {one}) for one in anchors)):
        for key, id_, text in db.exec(query, params={"keys": list(some), "set": set_name}):
            buckets[key][id_] = text
    return buckets


def _repeats(
    questions: Mapping[str, tuple[str, Collection[int]]], buckets: Buckets
) -> dict[str, list[Finding]]:
    terms_of = cache(terms)
    found = {}
    for question_id, (text, keys) in questions.items():
        codes = set()
        for key in keys:
            others = (said for other, said in buckets[key].items() if other != question_id)
            if is_of_anchor(key):
                if next(others, None) is not None:
                    codes.add("reused_anchor")
            elif "near_duplicate" not in codes and any(
                alike(terms_of(text), terms_of(said)) for said in islice(others, _CROWD)
            ):
                codes.add("near_duplicate")
        if codes:
            found[question_id] = [
                Finding(code=code, message=_MESSAGES[code], blocking=False)
                for code in sorted(codes)
            ]
    return found


def _lifted_elsewhere(workspace: Workspace, draft: Draft) -> Iterable[Finding]:
    """Phrases from the parts of its sources that are not quoted."""
    known = {finding.span for finding in lifted(draft)}
    for source in draft.sources:
        try:
            findings = lifted(draft, _words_of(workspace.files.folder, source.reading))
        except BacktrailError:
            message = f"“{source.title}” cannot be read, so phrases lifted from it go unnoticed."
            yield Finding(code="source_unread", message=message, blocking=False, about=source.id)
            continue
        yield from (finding for finding in findings if finding.span not in known)
        known |= {finding.span for finding in findings}


@lru_cache(maxsize=32)
def _words_of(root: Path, reading: str) -> str:
    passages = Reading.model_validate_json(Files(root).get(reading)).passages
    return fold("\n".join(passage.text for passage in passages))
