"""Bringing in questions that were written elsewhere.

All that is slow happens first, and is kept on disk. One transaction then copies it in.
"""

import itertools
import json
import re
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from sqlmodel import Session, col, select

from authoring.anchors.pool import stored
from authoring.anchors.video_preparation import keep_transcript
from authoring.errors import InputError
from authoring.people.permissions import Action, Actor
from authoring.questions import word_index
from authoring.questions.access import (
    basis,
    blank_case,
    find_set,
    indexed,
    refuse_reports,
    unmet_in,
)
from authoring.questions.likeness import keys_of
from authoring.rules.gate.case import Case
from authoring.rules.gate.gate import ask_gate, stage_of
from authoring.rules.text.words import fold, squeeze
from authoring.sets.existing_questions import Present, mark_of, present_in
from authoring.sets.imported_records import checks_in
from authoring.solving import footage
from authoring.store import bulk, tables
from authoring.store.spool import Spool
from authoring.store.tables import QuestionRow, RevisionRow, SetRow, VideoRow, now
from authoring.workspace import Workspace
from schemas.base import new_id
from schemas.draft import Draft
from schemas.protocol import Protocol
from schemas.records import Arrival, History, Record, Submission
from schemas.sets import OTHER_TOPIC
from schemas.trail import VideoAnchor
from schemas.video import Cue

_AT_ONCE = 200
_INDEXED_AT_ONCE = 10_000
_CUE = re.compile(r"\[(\d{1,6}(?:\.\d+)?)s-(\d{1,6}(?:\.\d+)?)s\] *(.+)")  # as OpenDS writes one
_ID = re.compile("[a-z][a-z0-9]{9}")
_THERE = "This question is already in the set."


@dataclass(frozen=True)
class Incoming:
    """A question that is known to be one of its own, even if another has the same words."""

    draft: Draft
    id: str = ""
    history: tuple[Record, ...] = ()
    video: Path | None = None
    subtitles: str = ""


@dataclass
class Imported:
    count: int = 0
    skipped: dict[int, str] = field(default_factory=dict)
    """The reason, by row."""
    with_history: int = 0
    with_addresses: int = 0
    lacking_files: int = 0
    """How many name a saved source or a video of which this workspace has no copy."""
    videos: list[str] = field(default_factory=list)
    """Those that joined the pool."""

    @property
    def warnings(self) -> list[str]:
        said = {
            "With check records, which count only once a lead accepts them": self.with_history,
            "With saved sources or a video that the file does not carry (copy the other "
            "workspace's files folder into this one's, or save them again)": self.lacking_files,
        }
        return [f"{text}: {count:,}." for text, count in said.items() if count]


_Wanted = tuple[int, int, Incoming]
"""A row's number, its mark and its question."""


class _Ready(NamedTuple):
    row: int
    id: str
    mark: int
    created_at: datetime
    listed: list[str]
    """Text, answer, topic, stage and unmet checks."""
    draft: str
    history: str
    keys: set[int]
    video: str
    traits: tuple[bool, bool, bool]


def import_questions(
    workspace: Workspace,
    actor: Actor,
    set_name: str,
    rows: Iterable[tuple[int, Incoming | Draft | str]],
    *,
    dry_run: bool = False,
) -> Imported:
    """Add all the good rows or, on any error, none. A bad row comes as its reason."""
    with workspace.database.transaction(writes=False) as db:
        refuse_reports(question_set := find_set(db, actor, set_name, Action.LEAD))
        present = present_in(db, set_name)
    result, topics = Imported(), {fold(topic): topic for topic in question_set.topics}
    wanted = _wanted(workspace, rows, present, topics, result.skipped, dry_run=dry_run)
    if dry_run:
        for _, _, one in wanted:
            _count(result, *_traits(workspace, one))
        return result
    # Its author has finished with it, so it goes on once its checks pass.
    first = tuple(
        Record(key="", by=actor.name, at=now(), body=b) for b in (Arrival(), Submission())
    )
    blank = replace(blank_case(workspace, question_set), records=first, advises=False)
    questions, words = _prepare(workspace, blank, wanted)
    if not questions:
        return result
    with workspace.database.transaction() as db, bulk.roomy(db):
        _widen(db, actor, set_name, topics.values())
        present = present.refreshed(db)  # another import may have been quicker
        for batch in questions:
            late = {one.row: _THERE for one in batch if present.holds(one.id, one.mark)}
            result.skipped |= late
            _insert(db, set_name, blank, [one for one in batch if one.row not in late], result)
        for indexed_words in words:
            word_index.insert(db, indexed_words)
    return result


def lack_trails(protocol: Protocol, drafts: Iterable[Draft]) -> bool:
    """Whether any is a bare question and answer, where the protocol demands more."""
    demands = protocol.anchor == "seed" or protocol.publishers > 0
    return demands and any(not (draft.anchor or draft.clues) for draft in drafts)


def _wanted(
    workspace: Workspace,
    rows: Iterable[tuple[int, Incoming | Draft | str]],
    present: Present,
    topics: dict[str, str],
    skipped: dict[int, str],
    *,
    dry_run: bool,
) -> Iterator[_Wanted]:
    """The rows that are new. Adds to `topics` and `skipped`."""
    seen: dict[int, int] = {}
    for number, given in rows:
        if isinstance(given, str):
            skipped[number] = given
            continue
        one = given if isinstance(given, Incoming) else Incoming(given)
        mark = mark_of(one.draft.question, one.draft.answer if one is given else None)
        if present.holds(one.id, mark):
            skipped[number] = _THERE
            continue
        same = hash((mark, one.id, one.video or one.id or number)) if one is given else mark
        if seen.setdefault(same, number) != number:
            skipped[number] = f"This question repeats row {seen[same]}."
            continue
        try:
            draft = _with_video(workspace, one, dry_run=dry_run)
        except InputError as error:
            skipped[number] = f"Its video cannot be used. {error}"
            continue
        topic = draft.topic or OTHER_TOPIC
        spelling = topics.setdefault(fold(topic), topic)
        if (topic := topic if one is given else spelling) != draft.topic:
            draft = draft.model_copy(update={"topic": topic})
        yield number, mark, one if draft is one.draft else replace(one, draft=draft)


def _prepare(
    workspace: Workspace, blank: Case, wanted: Iterator[_Wanted]
) -> tuple[Spool[list[_Ready]], Spool[word_index.Rows]]:
    questions, words = Spool[list[_Ready]](workspace.root), Spool[word_index.Rows](workspace.root)
    while batch := list(itertools.islice(wanted, _AT_ONCE)):
        questions.append(_ready(workspace, blank, batch))
    kept = itertools.chain.from_iterable(questions)
    texts = ((one.created_at, word_index.words_of(*one.listed[:2])) for one in kept)
    for _ in range(0, len(questions) * _AT_ONCE, _INDEXED_AT_ONCE):
        words.append(word_index.rows_for(itertools.islice(texts, _INDEXED_AT_ONCE)))
    return questions, words


def _with_video(workspace: Workspace, one: Incoming, *, dry_run: bool) -> Draft:
    if not one.video:
        return one.draft
    from authoring.reading.video.probe import probe
    from authoring.reading.video.tracks import read_subtitles

    if dry_run:
        probe(one.video)
        return one.draft
    with workspace.files.incoming() as folder:
        copy = shutil.copyfile(one.video, folder / one.video.name)
        video = stored(workspace, copy, one.video.name)
    if one.subtitles.strip() and not footage.transcript(workspace, video.sha256):
        lines = [Cue(start=a, end=b, what=what) for a, b, what in _CUE.findall(one.subtitles)]
        if "-->" in one.subtitles:
            lines = lines or read_subtitles(one.subtitles.encode())
        untimed = [Cue(start=0, end=video.seconds, what=squeeze(one.subtitles))]
        keep_transcript(workspace, video.sha256, lines or untimed)
    return one.draft.but(anchor=VideoAnchor(video=video, end=video.seconds))


def _traits(workspace: Workspace, one: Incoming) -> tuple[bool, bool, bool]:
    draft = one.draft
    hashes = [source.sha256 for source in draft.sources]
    hashes += [draft.video.video.sha256] if draft.video else []
    lacks_files = not all(workspace.files.path(sha256).exists() for sha256 in hashes)
    return bool(checks_in(one.history)), bool(draft.addresses), lacks_files


def _ready(workspace: Workspace, blank: Case, batch: list[_Wanted]) -> list[_Ready]:
    """Each step takes the whole batch before the next begins, which is faster."""
    arrival, drafts = blank.records[0], [one.draft for _, _, one in batch]
    cases = [replace(blank, draft=draft) for draft in drafts]
    gates = [ask_gate(case) for case in cases]
    keys = [keys_of(draft) for draft in drafts]
    documents = [draft.model_dump_json() for draft in drafts]
    return [
        _Ready(
            row,
            one.id if _ID.fullmatch(one.id) else new_id(),
            mark,
            arrival.at + timedelta(microseconds=row),  # the file's order
            [*indexed(one.draft), stage_of(cases[n], gates[n]), unmet_in(gates[n])],
            documents[n],
            arrival.but(body=History(records=one.history)).model_dump_json() if one.history else "",
            keys[n],
            one.draft.video.video.model_dump_json() if one.draft.video and one.video else "",
            _traits(workspace, one),
        )
        for n, (row, mark, one) in enumerate(batch)
    ]


def _count(result: Imported, history: bool, addresses: bool, lacks_files: bool) -> None:
    result.count += 1
    result.with_history += history
    result.with_addresses += addresses
    result.lacking_files += lacks_files


def _widen(db: Session, actor: Actor, set_name: str, topics: Iterable[str]) -> None:
    old = find_set(db, actor, set_name, Action.LEAD)
    new = old.but(topics=tuple(dict.fromkeys((*old.topics, *topics))))
    db.get_one(SetRow, set_name).document = new.model_dump_json()


def _insert(db: Session, set_name: str, blank: Case, batch: list[_Ready], result: Imported) -> None:
    """What `add_question` and `reindex` do for one question."""
    wanted = col(QuestionRow.id).in_([one.id for one in batch])
    taken = set(db.exec(select(QuestionRow.id).where(wanted)))
    person, footing = blank.records[0].by, basis(blank)
    at = bulk.moment(db, now())
    first = [(record.body.kind, record.model_dump_json()) for record in blank.records]
    new, questions, records = dict[str, _Ready](), [], []
    for one in batch:
        new[id_ := new_id() if one.id in taken or one.id in new else one.id] = one
        created = bulk.moment(db, one.created_at)
        questions.append((id_, set_name, person, created, 1, footing, at, *one.listed))
        own = [("history", one.history), *first] if one.history else first
        records += [(id_, person, *record) for record in own]
        _count(result, *one.traits)
    columns = "id set_name author created_at revision basis since text answer topic stage unmet"
    bulk.insert_many(db, QuestionRow, columns, questions)
    bulk.insert_many(db, tables.RecordRow, "question_id person kind document", records)
    revisions = ((id_, 1, person, at, one.draft) for id_, one in new.items())
    bulk.insert_many(db, RevisionRow, "question_id number person made_at document", revisions)
    exposures = ((id_, person, at) for id_ in new)
    bulk.insert_many(db, tables.ExposureRow, "question_id person first_at", exposures)
    keys = ((id_, key) for id_, one in new.items() for key in one.keys)
    bulk.insert_many(db, tables.LikenessRow, "question_id key", keys)
    for id_, one in new.items():
        sha256 = one.video and json.loads(one.video)["sha256"]
        if (
            sha256
            and not db.exec(select(VideoRow).filter_by(set_name=set_name, sha256=sha256)).first()
        ):
            row = VideoRow(id=new_id(), set_name=set_name, topic=one.listed[2], key=sha256)
            row.sha256, row.document, row.claimed_by, row.question_id = (
                sha256,
                one.video,
                person,
                id_,
            )
            db.add(row)
            result.videos.append(row.id)
