"""Graded runs, written out by hand."""

from datetime import UTC, datetime

from authoring.evaluation.results import QuestionSamples, RunResults, Sample
from schemas.draft import Draft
from schemas.records import Reply, Solver
from schemas.runs import Run
from schemas.sets import Entry
from schemas.sources import Source

AT = datetime(2026, 1, 1, tzinfo=UTC)
SOLVER = Solver(name="model", model="openai-chat:model", mode="agent")
KEY = "Quillhaven"


def sample(answer=KEY, confidence=None, outcome=None, contaminated=False, **fields):
    reply = Reply(solver=SOLVER, answer=answer, confidence=confidence, **fields)
    return Sample(reply, outcome or ("correct" if answer == KEY else "incorrect"), contaminated)


def tried(name, samples, people=None, records=(), tier=None, **fields):
    draft = Draft(**{"question": f"Who is {name}?", "answer": KEY, **fields})
    entry = Entry(
        id=name, revision=1, draft=draft, gate={}, not_counted=(), records=records, tier=tier
    )
    return QuestionSamples(entry, tuple(samples), people)


def results(*rows, size=None, name="run"):
    """Each row is a question, or a list of its samples."""
    questions = tuple(
        row if isinstance(row, QuestionSamples) else tried(f"q{n}", row)
        for n, row in enumerate(rows)
    )
    size = size or max(len(one.samples) for one in questions)
    run = Run(name=name, set="s", release=1, solver=SOLVER, samples=size, by="o", started_at=AT)
    return RunResults(run, 1, questions)


def with_rights(rights, size):
    """So many right samples for each question."""
    return results(*([sample()] * n + [sample("Olaf")] * (size - n) for n in rights))


def source(name, url="", **fields):
    fields = {"url": url, "final_url": url, "title": name, "format": "HTML", **fields}
    return Source(id=name, sha256="0" * 64, reading="0" * 64, saved_at=AT, publisher="p", **fields)
