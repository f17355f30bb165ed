"""The tests of a batch that cost nothing: of a subject before it is written, and of its draft."""

import re

from sqlmodel import Session, col, select

from authoring.anchors.subject_pool import pooled_items
from authoring.anchors.subjects import questions_about
from authoring.coauthor.batch_records import BatchSubject
from authoring.coauthor.batch_subjects import OfferedSubject, is_general
from authoring.errors import InputError
from authoring.evidence.publishers import publisher_of
from authoring.evidence.sources import from_address, from_corpus, from_file, stored_reading
from authoring.questions.duplicates import questions_repeated_by
from authoring.questions.fame import fame_of
from authoring.rules.text.likeness import are_near_duplicates, terms
from authoring.rules.text.words import fold, folded_words, pluralise
from authoring.rules.trail.anchoring import with_seed
from authoring.store.tables import BatchSubjectRow
from authoring.workspace import Workspace
from schemas.draft import Draft
from schemas.protocol import Protocol
from schemas.sources import WIKIMEDIA, Source

_FEWEST_WORDS = 40
_FEWEST_FACTS = 4
_GENERAL = "It is a class, a concept or a list, and a question needs a particular thing."


def read_candidate(workspace: Workspace, candidate: OfferedSubject) -> BatchSubject:
    """Return a candidate's subject with its saved source.

    Raises InputError, with the reason, if it is no subject for a question, and OutsideError if its
    page or the graph could not be asked.
    """
    subject, item = candidate.subject, candidate.subject.item
    if item and (fame := fame_of(workspace, [item.id]).get(item.id)) and fame.is_famous:
        raise InputError(f"It is famous ({fame.label}), so a model will know it.")
    if item and is_general(workspace, item):
        raise InputError(_GENERAL)
    source = _source_of(workspace, candidate)
    reading = source and stored_reading(workspace, source)
    if reading and not reading.passages and not item:
        raise InputError(f"It has no text to quote. {reading.problem}".strip())
    words = sum(len(folded_words(one.text)) for one in reading.passages) if reading else 0
    if words < _FEWEST_WORDS:
        facts = len(workspace.graph.claims([item.id])) if item else 0
        if facts < _FEWEST_FACTS:
            has = pluralise(words, "word") if source else pluralise(facts, "fact")
            raise InputError(f"It has too little to write from: {has}.")
    is_untitled = source and subject.name == candidate.url
    name = source.title if source and is_untitled and source.title else subject.name
    is_article = reading and not item and candidate.url and publisher_of(candidate.url) == WIKIMEDIA
    if (
        reading
        and is_article
        and _is_general_article(name, " ".join(one.text for one in reading.passages))
    ):
        raise InputError(_GENERAL)
    return subject.but(source=source, name=name).with_valid_unicode()


def _is_general_article(title: str, text: str) -> bool:
    """Tell whether an article is a list, or uses its own title as a common noun."""
    name = re.split(r" \(| - Wikipedia", title)[0]
    is_common = name[1:].islower() and re.search(rf"\b{re.escape(name.lower())}s?\b", text)
    return bool(is_common) or name.startswith(("List of ", "Lists of ")) or "may refer to" in text


def _source_of(workspace: Workspace, candidate: OfferedSubject) -> Source | None:
    if document := candidate.document:
        if document.problem:
            raise InputError(document.problem)
        name = document.name.rpartition("/")[2]
        return from_file(workspace, name, workspace.files.get(document.sha256), "")
    item = candidate.subject.item
    if not candidate.url and item and item.article and from_corpus(workspace, item.article):
        return from_address(workspace, item.article)
    return from_address(workspace, candidate.url) if candidate.url else None


def earlier_uses(db: Session, set_name: str, candidate: OfferedSubject) -> list[str] | None:
    """Return the ids of the set's questions and drafts on a subject, or None if it is unused.

    The list may be empty. A subject that a batch dropped unread is unused if it is given by name,
    since its page may have come back. So is one that was dropped through no fault of its own.
    """
    subject, row = candidate.subject, BatchSubjectRow
    name = "" if candidate.document else fold(subject.name)
    same = (col(row.key) == subject.key) | ((col(row.anchor) == name) & (col(row.anchor) != ""))
    query = select(row.fell_at, row.question_id, row.subject).where(row.set_name == set_name, same)
    drafts = [
        id_
        for step, id_, stored in db.exec(query)
        if not (candidate.is_given and step == "subject")
        and not BatchSubject.model_validate_json(stored).is_free_again
    ]
    ids = set(filter(None, drafts))
    if name:
        ids |= questions_repeated_by(db, set_name, with_seed(Draft(), subject.name, subject.name))
    if item := subject.item:
        ids |= questions_about(db, set_name, [item]).get(item.id, set())
    is_kept_for_authors = item and not subject.pool_entry and item.id in pooled_items(db, set_name)
    return sorted(ids) if ids or drafts or is_kept_for_authors else None


def fault_of(draft: Draft, protocol: Protocol) -> str:
    """Return why a draft whose outline had no problem is still unfit for a set, or else ""."""
    if not (draft.question.strip() and draft.answer.strip()):
        return "Its question or its answer is empty."
    if not draft.clue_citations:
        return "It has no cited clue."
    for clue in draft.clues:
        if not all(map(draft.citations_of, clue.needs_citing)):
            return f"“{clue.text}” is not cited."
    if protocol.anchor != "none" and not draft.anchor_node:
        return "It has no anchor, which the set's protocol demands."
    return ""


def anchor_name(draft: Draft) -> str:
    """Return the name by which two drafts are seen to start from the same thing."""
    return fold(draft.anchor_node.label) if draft.anchor_node else ""


def repeated_by(db: Session, own: BatchSubjectRow, draft: Draft) -> list[str]:
    """Return the ids of the set's questions and live drafts that have a draft's anchor or words."""
    row, own_terms, own_anchor = BatchSubjectRow, terms(draft.question), anchor_name(draft)
    others = select(row.question_id, row.anchor, row.text).where(
        row.set_name == own.set_name, row.id != own.id, row.state != "dropped", row.text != ""
    )
    drafts = {
        question_id
        for question_id, anchor, text in db.exec(others)
        if question_id
        and ((anchor and anchor == own_anchor) or are_near_duplicates(own_terms, terms(text)))
    }
    return sorted(drafts | questions_repeated_by(db, own.set_name, draft))
