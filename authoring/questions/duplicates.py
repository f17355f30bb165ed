"""Warnings that a question repeats another in its set, or copies phrases from a saved source.

A warning says nothing of the other question, not even its id, since the reader may yet be asked to
solve that one.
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
from authoring.questions.likeness_index import is_anchor_key, keys_of
from authoring.rules.gate.advice import copied_phrase_warnings
from authoring.rules.text.likeness import are_near_duplicates, terms
from authoring.rules.text.words import fold
from authoring.store.files import Files
from authoring.store.query_hints import without_index
from authoring.store.tables import LikenessRow, QuestionRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.gate import Finding
from schemas.sources import Reading

Buckets = dict[int, dict[str, str]]
"""For each likeness key, the texts of the questions that have it, by their ids."""

_MESSAGES = {
    "near_duplicate": "Another question in this set has nearly the same words.",
    "reused_anchor": "Another question in this set starts from the same anchor.",
}
_MAX_COMPARED = 20
"""The most questions to compare with under one key. A key that more questions share
comes from stock phrases, and true duplicates share other keys as well."""
_SHARING_KEYS = (
    select(LikenessRow.key, QuestionRow.id, QuestionRow.text)
    .join(QuestionRow)
    .where(col(LikenessRow.key).in_(bindparam("keys")))
    .where(without_index(QuestionRow.set_name) == bindparam("set"))
)
_TWO_SHARING_KEYS = _SHARING_KEYS.limit(2)
_cached_duplicates: dict[tuple[Path, str], tuple[object, dict[str, list[Finding]]]] = {}
"""By workspace and set, a summary of the set's state and the duplicates found in that state.
The summary changes when a question is added, revised, retired or brought back."""


def warnings_for(
    workspace: Workspace, actor: Actor, question_id: str, draft: Draft
) -> list[Finding]:
    """Return the warnings about a draft that need its set or its sources, which `lint` lacks."""
    keys = keys_of(draft)
    with workspace.database.transaction(writes=False) as db:
        buckets = _buckets(db, find_question(db, actor, question_id, Action.READ).set_name, keys)
    repeats = _duplicate_warnings({question_id: (draft.question, keys)}, buckets)
    return [*repeats.get(question_id, ()), *_copied_phrases(workspace, draft)]


def duplicates_in(workspace: Workspace, actor: Actor, set_name: str) -> dict[str, list[Finding]]:
    """Return warnings, by id, for a set's saved questions that repeat another's words or anchor."""
    retired = func.count().filter(col(QuestionRow.stage) == "retired")
    summary_query = select(
        func.count(), func.sum(QuestionRow.revision), retired, func.max(QuestionRow.since)
    )
    with workspace.database.transaction(writes=False) as db:
        find_set(db, actor, set_name, Action.READ)
        summary = tuple(db.exec(summary_query.where(QuestionRow.set_name == set_name)).one())
        cached = _cached_duplicates.get((workspace.root, set_name))
        if not cached or cached[0] != summary:
            cached = _cached_duplicates[workspace.root, set_name] = (
                summary,
                _find_duplicates(db, set_name),
            )
    return dict(cached[1])


def questions_repeated_by(db: Session, set_name: str, draft: Draft) -> set[str]:
    """Return the ids of a set's questions that have a draft's anchor, or nearly its words."""
    own_terms = terms(draft.question)
    return {
        question_id
        for key, texts in _buckets(db, set_name, keys_of(draft)).items()
        for question_id, text in texts.items()
        if is_anchor_key(key) or are_near_duplicates(own_terms, terms(text))
    }


def _find_duplicates(db: Session, set_name: str) -> dict[str, list[Finding]]:
    """Compare all of a set's questions that share a likeness key, and return warnings by id."""
    in_set = select(QuestionRow.id, QuestionRow.text).where(QuestionRow.set_name == set_name)
    texts, key_column = dict(db.exec(in_set).all()), col(LikenessRow.key)
    shared = select(key_column).group_by(key_column).having(func.count() > 1).correlate(None)
    buckets: Buckets = defaultdict(dict)
    questions: dict[str, tuple[str, list[int]]] = {}
    rows = select(key_column, LikenessRow.question_id).where(key_column.in_(shared))
    for key, question_id in db.connection().execute(rows).all():
        if question_id in texts:
            buckets[key][question_id] = texts[question_id]
            questions.setdefault(question_id, (texts[question_id], []))[1].append(key)
    return _duplicate_warnings(dict(sorted(questions.items())), buckets)


def _buckets(db: Session, set_name: str, keys: set[int]) -> Buckets:
    """Look up the set's questions that have any of these likeness keys."""
    buckets: Buckets = defaultdict(dict)
    anchors = set(filter(is_anchor_key, keys))
    # For an anchor, two rows are enough: at least one of them is another question.
    for query, wanted in (
        (_SHARING_KEYS, keys - anchors),
        *((_TWO_SHARING_KEYS, {anchor}) for anchor in anchors),
    ):
        for key, id_, text in db.exec(query, params={"keys": list(wanted), "set": set_name}):
            buckets[key][id_] = text
    return buckets


def _duplicate_warnings(
    questions: Mapping[str, tuple[str, Collection[int]]], buckets: Buckets
) -> dict[str, list[Finding]]:
    """Return warnings, by id, for the questions that resemble another in one of their buckets.

    `questions` has the text and the likeness keys of each question to check.
    """
    terms_of = cache(terms)
    found = {}
    for question_id, (text, keys) in questions.items():
        codes = set()
        for key in keys:
            others = (
                other_text
                for other_id, other_text in buckets[key].items()
                if other_id != question_id
            )
            if is_anchor_key(key):
                if next(others, None) is not None:
                    codes.add("reused_anchor")
            elif "near_duplicate" not in codes and any(
                are_near_duplicates(terms_of(text), terms_of(other_text))
                for other_text in islice(others, _MAX_COMPARED)
            ):
                codes.add("near_duplicate")
        if codes:
            found[question_id] = [
                Finding(code=code, message=_MESSAGES[code], blocking=False)
                for code in sorted(codes)
            ]
    return found


def _copied_phrases(workspace: Workspace, draft: Draft) -> Iterable[Finding]:
    """Warn of phrases that the question copies from the unquoted parts of its sources."""
    known = {finding.span for finding in copied_phrase_warnings(draft)}
    for source in draft.sources:
        try:
            findings = copied_phrase_warnings(
                draft, _source_text(workspace.files.folder, source.reading)
            )
        except BacktrailError:
            message = f"“{source.title}” cannot be read, so phrases lifted from it go unnoticed."
            yield Finding(code="source_unread", message=message, blocking=False, about=source.id)
            continue
        yield from (finding for finding in findings if finding.span not in known)
        known |= {finding.span for finding in findings}


@lru_cache(maxsize=32)
def _source_text(root: Path, reading: str) -> str:
    """Return the folded text of a saved source. `reading` is the hash of its stored passages."""
    passages = Reading.model_validate_json(Files(root).get(reading)).passages
    return fold("\n".join(passage.text for passage in passages))
