"""Importing questions that were written elsewhere into a set.

The slow work comes first, and its results are kept on disk. They are then stored in short
transactions, between which other people can write, and the last one shows them all at once.
"""

import itertools
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple, TypeVar

from sqlmodel import Session, col, select

from authoring.anchors.pool import store_video
from authoring.anchors.video_preparation import store_transcript
from authoring.errors import InputError
from authoring.outlines.compiling import compile_without_fetching
from authoring.people.permissions import Action, Actor
from authoring.questions import likeness_index, word_index
from authoring.questions.access import blank_case, find_set, refuse_reports
from authoring.questions.indexed_columns import settings_digest
from authoring.questions.inserting import (
    NewQuestion,
    PreparedQuestion,
    insert_questions,
    prepare_questions,
    word_rows,
)
from authoring.rules.gate.case import Case
from authoring.rules.text.words import collapse_spaces, fold
from authoring.sets.existing_questions import ExistingQuestions, existing_questions, fingerprint_of
from authoring.sets.import_outcome import ALREADY_IN_SET, OTHER_ANSWER_IN_SET, ImportOutcome
from authoring.sets.imported_records import check_records
from authoring.sets.quotas import MAX_TOPICS
from authoring.sets.staged_import import StagedImport, staged_import
from authoring.solving import footage
from authoring.store.hidden_questions import including_hidden
from authoring.store.spool import Spool
from authoring.store.tables import QuestionRow, SetRow, VideoRow, now
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.draft import Draft
from schemas.outline import Outline
from schemas.protocol import Protocol
from schemas.records import Arrival, History, Record, Submission
from schemas.sets import OTHER_TOPIC, QuestionSet
from schemas.trail import VideoAnchor
from schemas.video import Cue, Video

T = TypeVar("T")

_BATCH_SIZE = 200
_WORD_INDEX_BATCH_SIZE = 10_000
_INDEX_ROWS_AT_A_TIME = 2000
_CUE = re.compile(r"\[(\d{1,6}(?:\.\d+)?)s-(\d{1,6}(?:\.\d+)?)s\] *(.+)")  # as OpenDS writes one
_ID = re.compile("[a-z][a-z0-9]{9}")


@dataclass(frozen=True)
class IncomingQuestion:
    """A question to import, with the id, records, video and subtitles that its file gives it.

    Unlike a bare `Draft` or an outline, it is not skipped merely because another row has the same
    text.
    """

    draft: Draft
    id: str = ""
    history: tuple[Record, ...] = ()
    video: Path | None = None
    subtitles: str = ""
    outline: Outline | None = None
    """The nodes and clues that the row gives, which are yet to be verified."""


class _NewRow(NamedTuple):
    """A row of the file whose question the set lacks."""

    number: int
    fingerprint: int
    incoming: IncomingQuestion


class _Traits(NamedTuple):
    """The facts about a question that the import's outcome counts."""

    has_history: bool
    has_addresses: bool
    lacks_files: bool


class _PreparedRow(NamedTuple):
    """A new row with the slow work done, so that only storing it is left."""

    number: int
    fingerprint: int
    question: PreparedQuestion
    video: Video | None
    """The video that came as a file with the question, and that joins the set's pool."""
    traits: _Traits


class _Stored(NamedTuple):
    """What the storing of an import's questions leaves for its later steps."""

    ids: dict[int, str]
    """The id of each stored question, by the number of its row."""
    videos: list[VideoRow]
    """The rows that their videos would have in the set's pool."""


def import_questions(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    rows: Iterable[tuple[int, IncomingQuestion | Draft | str]],
    *,
    dry_run: bool = False,
) -> ImportOutcome:
    """Add the questions of all the usable rows to a set or, on any error, add none.

    Each row is its number in the file and its question. A row that could not be read has the
    reason in place of a question. A dry run counts the rows and stores nothing.
    """
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(question_set := find_set(db, actor, set_name, Action.LEAD))
        existing = existing_questions(db, set_name)
    result, topics = ImportOutcome(), {fold(topic): topic for topic in question_set.topics}
    new_rows = _new_rows(workspace, rows, existing, topics, result, dry_run=dry_run)
    if dry_run:
        for row in new_rows:
            _count(result, _traits(workspace, row.incoming))
        _with_topics(question_set, topics.values())
        return result
    # An imported question is finished, so it is submitted: it goes to review once its checks pass.
    first_records = tuple(
        Record(key="", by=actor.name, at=now(), body=body) for body in (Arrival(), Submission())
    )
    blank = replace(blank_case(workspace, question_set), records=first_records, advises=False)
    new_rows = (_with_clues(workspace, question_set, row, result) for row in new_rows)
    prepared = (_prepare_batch(workspace, blank, some) for some in _split(new_rows, _BATCH_SIZE))
    batches = Spool(workspace.root, prepared)
    if not batches:
        return result
    _with_topics(question_set, topics.values())
    with staged_import(workspace) as staged:
        with workspace.database.transaction(writes=False) as db:
            existing = existing.refreshed(db)  # another import may have been quicker
        stored = _store_questions(staged, actor, settings_digest(blank), batches, existing, result)
        _index(staged, batches, stored.ids)
        with workspace.database.transaction() as db:
            changed = _with_topics(find_set(db, actor, set_name, Action.LEAD), topics.values())
            db.get_one(SetRow, set_name).document = changed.model_dump_json()
            result.videos = _add_to_pool(db, set_name, stored.videos)
            staged.finish(db)
    return result


def lack_trails(protocol: Protocol, drafts: Iterable[Draft]) -> bool:
    """Return whether the protocol demands a trail, and some draft has neither anchor nor clue."""
    needs_trail = protocol.anchor == "seed" or protocol.publishers > 0
    return needs_trail and any(not (draft.anchor or draft.clues) for draft in drafts)


def _new_rows(
    workspace: Workspace,
    rows: Iterable[tuple[int, IncomingQuestion | Draft | str]],
    existing: ExistingQuestions,
    topics: dict[str, str],
    result: ImportOutcome,
    *,
    dry_run: bool,
) -> Iterator[_NewRow]:
    """Yield the usable rows that repeat neither a question of the set nor an earlier row.

    The other rows are noted in `result`, and new topics in `topics`, under their folded names.
    """
    skipped = result.skipped
    first_rows: dict[int, tuple[int, tuple[int, ...]]] = {}
    for number, given in rows:
        if isinstance(given, str):
            skipped[number] = given
            continue
        incoming = given if isinstance(given, IncomingQuestion) else IncomingQuestion(given)
        is_bare = incoming is not given or incoming.outline is not None
        answer = None if is_bare else incoming.draft.answer
        fingerprint = fingerprint_of(incoming.draft.question, answer)
        if existing.includes(incoming.id, fingerprint):
            draft = incoming.draft
            with_answers = (fingerprint_of(draft.question, key) for key in draft.answers)
            if is_bare and existing.fingerprints.isdisjoint(with_answers):
                skipped[number] = OTHER_ANSWER_IN_SET
                result.other_answers.append(number)
            else:
                skipped[number] = ALREADY_IN_SET
            continue
        origin = incoming.video or incoming.id or number
        identity = fingerprint if is_bare else hash((fingerprint, incoming.id, origin))
        answers = tuple(hash(collapse_spaces(key).casefold()) for key in incoming.draft.answers)
        first, first_answers = first_rows.setdefault(identity, (number, answers))
        if first != number:
            skipped[number] = f"This question repeats row {first}."
            if answers and set(answers).isdisjoint(first_answers):
                skipped[number] = (
                    f"This question repeats row {first}, but with another answer: "
                    f"{incoming.draft.answer[:80]!r}. Only the answer of row {first} is used."
                )
                result.other_answers.append(number)
            continue
        try:
            draft = _with_video(workspace, incoming, dry_run=dry_run)
        except InputError as error:
            skipped[number] = f"Its video cannot be used. {error}"
            continue
        topic = draft.topic or OTHER_TOPIC
        known_spelling = topics.setdefault(fold(topic), topic)
        if is_bare:
            topic = known_spelling
        if topic != draft.topic:
            draft = draft.model_copy(update={"topic": topic})
        if draft is not incoming.draft:
            incoming = replace(incoming, draft=draft)
        yield _NewRow(number, fingerprint, incoming)


def _with_clues(
    workspace: Workspace, question_set: QuestionSet, row: _NewRow, result: ImportOutcome
) -> _NewRow:
    """Give a row's draft the nodes and clues of its outline, verified without fetching anything."""
    incoming = row.incoming
    if not incoming.outline:
        return row
    base = Draft(topic=incoming.draft.topic, addresses=incoming.draft.addresses)
    merged = compile_without_fetching(workspace, question_set, incoming.outline, base)
    if merged.problems:
        result.with_clue_problems.append(row.number)
    return row._replace(incoming=replace(incoming, draft=merged.draft))


def _with_video(workspace: Workspace, incoming: IncomingQuestion, *, dry_run: bool) -> Draft:
    """Store a question's video file and subtitles, and return its draft anchored on the video.

    A dry run only checks that the video can be read.
    """
    if not incoming.video:
        return incoming.draft
    from authoring.reading.video.probe import probe
    from authoring.reading.video.tracks import read_subtitles

    if dry_run:
        probe(incoming.video)
        return incoming.draft
    with workspace.files.incoming() as folder:
        copy = shutil.copyfile(incoming.video, folder / incoming.video.name)
        video = store_video(workspace, copy, incoming.video.name)
    if incoming.subtitles.strip() and not footage.transcript(workspace, video.sha256):
        lines = [Cue(start=a, end=b, what=what) for a, b, what in _CUE.findall(incoming.subtitles)]
        if "-->" in incoming.subtitles:
            lines = lines or read_subtitles(incoming.subtitles.encode())
        untimed = [Cue(start=0, end=video.seconds, what=collapse_spaces(incoming.subtitles))]
        store_transcript(workspace, video.sha256, lines or untimed)
    return incoming.draft.but(anchor=VideoAnchor(video=video, end=video.seconds))


def _traits(workspace: Workspace, incoming: IncomingQuestion) -> _Traits:
    draft = incoming.draft
    hashes = [source.sha256 for source in draft.sources]
    hashes += [draft.video.video.sha256] if draft.video else []
    lacks_files = not all(workspace.files.path(sha256).exists() for sha256 in hashes)
    return _Traits(bool(check_records(incoming.history)), bool(draft.addresses), lacks_files)


def _prepare_batch(workspace: Workspace, blank: Case, rows: list[_NewRow]) -> list[_PreparedRow]:
    questions = prepare_questions([_new_question(blank, row) for row in rows])
    prepared = []
    for (number, fingerprint, incoming), question in zip(rows, questions, strict=True):
        video = incoming.draft.video.video if incoming.draft.video and incoming.video else None
        traits = _traits(workspace, incoming)
        prepared.append(_PreparedRow(number, fingerprint, question, video, traits))
    return prepared


def _new_question(blank: Case, row: _NewRow) -> NewQuestion:
    """Give a row's question its id, its time of creation and its first records."""
    incoming, records, arrival = row.incoming, blank.records, blank.records[0]
    if incoming.history:
        records = (arrival.but(body=History(records=incoming.history)), *records)
    return NewQuestion(
        id=incoming.id if _ID.fullmatch(incoming.id) else new_id(),
        created_at=arrival.at + timedelta(microseconds=row.number),  # keeps the file's order
        case=replace(blank, draft=incoming.draft, records=records),
    )


def _count(result: ImportOutcome, traits: _Traits) -> None:
    """Add one question to the counts of the import's outcome."""
    result.count += 1
    result.with_history += traits.has_history
    result.with_addresses += traits.has_addresses
    result.lacking_files += traits.lacks_files


def _with_topics(question_set: QuestionSet, topics: Iterable[str]) -> QuestionSet:
    """Return the set with these topics added, or raise InputError if it would have too many."""
    every = tuple(dict.fromkeys((*question_set.topics, *topics)))
    if len(every) > max(MAX_TOPICS, len(question_set.topics)):
        raise InputError(
            f"The file would give the set {len(every):,} topics, and a set can have {MAX_TOPICS}. "
            "Merge some, or import it without its topic column (--topic '' in a command)."
        )
    return question_set.but(topics=every)


def _store_questions(
    staged: StagedImport,
    actor: Actor,
    basis: str,
    batches: Iterable[list[_PreparedRow]],
    existing: ExistingQuestions,
    result: ImportOutcome,
) -> _Stored:
    """Store the questions that the set still lacks, and count them in `result`."""
    set_name, stored = existing.set_name, _Stored({}, [])

    def store(db: Session, batch: list[_PreparedRow]) -> None:
        repeats = {r.number for r in batch if existing.includes(r.question.id, r.fingerprint)}
        result.skipped |= dict.fromkeys(sorted(repeats), ALREADY_IN_SET)
        rows = [row for row in batch if row.number not in repeats]
        questions = _with_unused_ids(db, [row.question for row in rows])
        insert_questions(db, actor, set_name, basis, questions, staged.id)
        for row, question in zip(rows, questions, strict=True):
            _count(result, row.traits)
            stored.ids[row.number] = question.id
            if row.video:
                pooled = VideoRow(
                    id=new_id(),
                    set_name=set_name,
                    topic=question.columns.topic,
                    key=row.video.sha256,
                    sha256=row.video.sha256,
                    document=row.video.model_dump_json(),
                    claimed_by=actor.name,
                    question_id=question.id,
                )
                stored.videos.append(pooled)

    staged.store_each(batches, store)
    return stored


def _index(staged: StagedImport, batches: Spool[list[_PreparedRow]], ids: dict[int, str]) -> None:
    """Put the stored questions, whose ids are given by row, in the likeness and word indexes."""

    def stored_rows() -> Iterator[_PreparedRow]:
        return (row for batch in batches for row in batch if row.number in ids)

    keys = ((ids[row.number], row.question.likeness_keys) for row in stored_rows())
    likeness_rows = likeness_index.rows_in_disk_order(keys)
    staged.store_each(_split(likeness_rows, _INDEX_ROWS_AT_A_TIME), likeness_index.insert)
    questions = (row.question for row in stored_rows())
    for _ in range(0, len(ids), _WORD_INDEX_BATCH_SIZE):
        words = word_rows(itertools.islice(questions, _WORD_INDEX_BATCH_SIZE), staged.id)
        staged.store_each(_split(iter(words), _INDEX_ROWS_AT_A_TIME), word_index.insert)


def _split(items: Iterator[T], size: int) -> Iterator[list[T]]:
    """Yield the items in lists of this size, of which the last may be shorter."""
    while some := list(itertools.islice(items, size)):
        yield some


def _with_unused_ids(db: Session, questions: list[PreparedQuestion]) -> list[PreparedQuestion]:
    """Give a new id to each question whose id a stored question, or an earlier one here, has."""
    ids = [question.id for question in questions]
    stored = select(QuestionRow.id).where(col(QuestionRow.id).in_(ids))
    taken, renamed = set(db.exec(including_hidden(stored))), []
    for question in questions:
        renamed.append(question._replace(id=new_id()) if question.id in taken else question)
        taken.add(question.id)
    return renamed


def _add_to_pool(db: Session, set_name: str, videos: list[VideoRow]) -> list[str]:
    """Add the videos whose files the set's pool lacks, and return their ids."""
    pooled, added = set(db.exec(select(VideoRow.sha256).filter_by(set_name=set_name))), []
    for video in videos:
        if video.sha256 not in pooled:
            pooled.add(video.sha256)
            db.add(video)
            added.append(video.id)
    return added
