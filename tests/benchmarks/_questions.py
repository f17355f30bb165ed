"""Seeded questions for the product benchmark: plain records, and copies of the practice samples."""

import hashlib
import itertools
import json
import random
from datetime import timedelta

from sqlmodel import select

from authoring.people.permissions import OWNER, Actor
from authoring.practice.samples import SET
from authoring.questions import word_index
from authoring.questions.access import load_question
from authoring.questions.likeness_index import keys_of
from authoring.rules.gate import keys
from authoring.store import bulk, tables
from authoring.team.members import add_person
from schemas.files import ExportedQuestion
from schemas.protocol import PRESETS

AUTHORS = [f"author{n}" for n in range(20)]
_SYLLABLES = [a + b for a in "bdfgklmnprstvz" for b in "aeiou"]
VOCABULARY = ["".join(word) for word in itertools.product(_SYLLABLES, repeat=3)][::17]
random.Random(0).shuffle(VOCABULARY)
_ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))
_BEGAN = tables.now() + timedelta(hours=1)  # after the samples


def record(index):
    """About 1.5 KB, in the shape that the peer's timing script imports."""
    chance = random.Random(index)

    def words(count):
        return " ".join(chance.choices(VOCABULARY, cum_weights=_ZIPF, k=count))

    return {
        "question": f"Q{index:05d} {words(45)} needle{index % 100:03d}?",
        "answer": f"Answer {index}x",
        "seed": words(4),
        "chain": [
            {"claim": words(10), "quote": words(11), "url": f"https://example.org/{index}/{hop}"}
            for hop in range(4)
        ],
    }


def as_jsonl(index):
    """The same record as a line of Backtrail's format: each hop is a cited clue."""
    one = record(index)
    hops = list(enumerate(one["chain"]))
    sha256 = hashlib.sha256(b"").hexdigest()
    saved = {"sha256": sha256, "reading": sha256, "saved_at": "2026-01-01T00:00:00Z"}
    saved |= {"title": "", "publisher": "example.org", "format": "HTML"}
    return ExportedQuestion(
        question=one["question"],
        answer=one["answer"],
        anchor={"kind": "seed", "seed": one["seed"], "node": "n"},
        nodes=[{"id": "n", "label": one["seed"]}],
        clues=[{"id": f"c{n}", "kind": "sentence", "text": hop["claim"]} for n, hop in hops],
        sources=[{"id": f"s{n}", "url": h["url"], "final_url": h["url"], **saved} for n, h in hops],
        citations=[{"source": f"s{n}", "supports": f"c{n}", "quote": h["quote"]} for n, h in hops],
        id=f"q{index:09d}",
        revision=1,
        set="elsewhere",
        language="en",
        **dict.fromkeys(("release", "tier", "split")),
        **dict.fromkeys(("records", "waived", "not_counted"), ()),
        unchecked=True,
        verified=False,
        canary="",
        checks={},
        protocol=PRESETS["browsecomp"],
    ).model_dump_json(exclude_defaults=False)


def grow(workspace, numbers, *, whole=True):
    """Add copies of the practice samples, each with 30 words of its own and its records rekeyed.

    Unless `whole`, only the rows that a search reads are made.
    """
    for name in AUTHORS * (numbers.start == 0):
        add_person(workspace, OWNER, name, "author")
    with workspace.database.transaction() as db, bulk.large_page_cache(db):
        query = select(tables.QuestionRow).filter_by(author=OWNER.name)
        rows = db.exec(query.order_by(tables.QuestionRow.created_at)).all()
        samples = [load_question(workspace, db, OWNER, row) for row in rows]
        samples = [one for one in samples if not one.case.draft.video]
        # Half are ready, wait for a solver or wait for a verifier; the rest are at other stages.
        mix = [*samples[:3] * 3, *samples]
        records = {
            one.row.id: [(r.body.kind, r.by, r.model_dump_json()) for r in one.case.records]
            for one in samples
        }
        for start in range(0, len(numbers), 1000):
            made = {table: [] for table in _COLUMNS}
            for n in numbers[start : start + 1000]:
                sample = mix[n % len(mix)]
                for table, row in _copy(n, sample, records[sample.row.id], whole):
                    made[table].append(row)
            made[tables.WordRow].sort()
            for table, columns in _COLUMNS.items():
                bulk.insert_many(db, table, columns, made[table])
        for n in numbers[: len(mix) * whole]:
            copy = load_question(
                workspace, db, Actor(AUTHORS[0]), db.get_one(tables.QuestionRow, id_of(n))
            )
            said = (copy.row.stage, copy.row.unmet)
            copy.reindex()
            assert said == (copy.row.stage, copy.row.unmet), f"the gate says {copy.row.unmet}"


def id_of(n):
    return f"q{n:09d}"


_COLUMNS = {
    tables.QuestionRow: (
        "id set_name author created_at since revision text answer topic stage basis unmet kept "
        "resistance"
    ),
    tables.RevisionRow: "question_id number person made_at document",
    tables.RecordRow: "question_id kind person document",
    tables.ExposureRow: "question_id person first_at",
    tables.LikenessRow: "question_id key",
    tables.WordRow: "word batch stamps",
}


def _copy(n, sample, records, whole):
    old, row, id_ = sample.case, sample.row, id_of(n)
    chance = random.Random(n)
    made = _BEGAN + timedelta(microseconds=n)
    author, at = chance.choice(AUTHORS), made
    story = " ".join(chance.choices(VOCABULARY, cum_weights=_ZIPF, k=28))
    text = f"Q{n:06d} {story} needle{n % 100:03d}. {row.text}"
    listed = (text, row.answer, row.topic, row.stage, row.basis, row.unmet, row.kept)
    yield tables.QuestionRow, (id_, SET, author, at, at, 1, *listed, row.resistance)
    # Indexed singly, as if each was written here: that is the slower kind to search.
    for one in word_index.rows_for([(made, word_index.words_of(text, row.answer))]):
        yield tables.WordRow, one
    for person in {author, *(by for kind, by, _ in records if kind == "vote")}:
        yield tables.ExposureRow, (id_, person, at)
    draft = old.draft.model_copy(update={"question": text})
    if whole or "wording:" in row.unmet:  # A search reads the aliases of these.
        yield tables.RevisionRow, (id_, 1, author, at, draft.model_dump_json())
    if not whole:
        return
    wording = keys.wording_key(draft)
    review = keys.review_key(wording, draft)
    yield from ((tables.LikenessRow, (id_, key)) for key in keys_of(draft))
    for kind, by, document in records:
        document = document.replace(old.wording, wording).replace(old.review, review)
        document = document.replace(row.text, text)
        if by == OWNER.name:
            by, document = author, document.replace('"by":"owner"', f'"by":{json.dumps(author)}')
        yield tables.RecordRow, (id_, kind, by, document)
